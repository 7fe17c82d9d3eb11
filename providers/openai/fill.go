package openai

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/providers"
	"github.com/reasonix-ls/reasonix-ls/providers/adapt"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/httpcall"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/shape"
)

const (
	defaultFillLimit  = 256 // some servers would stop at 16 tokens, and others never
	deepSeekFillLimit = 4096
)

type object = map[string]any

// filler asks a fill-in-the-middle endpoint.
type filler struct {
	format   string
	url      string
	template *template // nil when the server takes the suffix apart
}

// fillerOf returns nil for a spec whose completions go to the chat endpoint.
func fillerOf(spec providers.Spec, chat url.URL) *filler {
	format := spec.FillFormat()
	if format == "" {
		return nil
	}
	if base, err := url.Parse(spec.BaseURL); err == nil && base.Host == chat.Host {
		chat = *base
	}
	chat.Path = fillPath(format, chat.Path)
	return &filler{format: format, url: chat.String(), template: templateOf(format)}
}

func fillPath(format, base string) string {
	without := func(endings ...string) string {
		path := strings.TrimRight(base, "/")
		for _, ending := range append([]string{"/completions", "/chat"}, endings...) {
			path = strings.TrimSuffix(path, ending)
		}
		return path
	}
	switch format {
	case "deepseek":
		return without("/v1", "/beta", "/v1") + "/beta/completions"
	case "mistral":
		return without("/fim", "/v1") + "/v1/fim/completions"
	case "ollama":
		return without("/v1", "/api") + "/api/generate"
	case "llamacpp":
		return without("/v1") + "/infill"
	}
	return without() + "/completions"
}

func (p *provider) fill(ctx context.Context, call providers.Call, emit func(extension.Chunk)) error {
	endpoint, name := p.Endpoint, p.filler.format
	endpoint.URL = p.filler.url
	decode := func(a *httpcall.Answer) httpcall.Decoder {
		if name == "ollama" || name == "llamacpp" {
			return &nativeDecoder{Answer: a}
		}
		return &decoder{Answer: a, verbatim: true}
	}
	return endpoint.Post(ctx, httpcall.Format{Encode: p.fillBody, Decode: decode, Fills: true, Lines: name == "ollama"}, call, emit)
}

// fillBody lets extra_body add members, but not change the prompt or its limit.
func (p *provider) fillBody(call providers.Call, changes adapt.Changes) object {
	f, gap := p.filler, shape.GapOf(call.Request.Messages)
	limit := cmp.Or(max(call.Request.MaxTokens, 0), defaultFillLimit)
	if most := p.Spec.MaxOutputTokens; most > 0 {
		limit = min(limit, most)
	}
	body := object{}
	maps.Copy(body, p.Spec.ExtraBody)
	body["model"], body["stream"] = call.Model, true
	sampling := body
	switch f.format {
	case "ollama":
		sampling = object{}
		if options, ok := body["options"].(object); ok {
			maps.Copy(sampling, options)
		}
		// With no suffix Ollama would use the model's chat template.
		body["prompt"], body["suffix"] = plainPrompt(&gap), cmp.Or(gap.Suffix, "\n")
		body["think"], body["options"], sampling["num_predict"] = false, sampling, limit
	case "llamacpp":
		body["input_prefix"], body["input_suffix"], body["input_extra"] = gap.Prefix, gap.Suffix, extraFiles(&gap)
		body["n_predict"], body["cache_prompt"] = limit, true
	case "mistral": // it counts tokens unasked, and refuses stream_options
		body["prompt"], body["suffix"], body["max_tokens"] = plainPrompt(&gap), gap.Suffix, limit
	case "deepseek":
		limit = min(limit, deepSeekFillLimit)
		fallthrough
	default:
		body["max_tokens"] = limit
		askUsage(body, changes)
		if f.template == nil {
			body["prompt"], body["suffix"] = plainPrompt(&gap), gap.Suffix
		} else {
			f.template.apply(body, &gap)
		}
	}
	if changes.Has(adapt.NoTemperature) {
		return body
	}
	if t := call.Request.Temperature; t != nil {
		sampling["temperature"] = *t
	} else if sampling["temperature"] == nil {
		sampling["temperature"] = 0 // servers default to about 1, which suits prose
	}
	return body
}

type extraFile struct {
	Filename string `json:"filename,omitzero"`
	Text     string `json:"text"`
}

func extraFiles(gap *shape.Gap) (files []extraFile) {
	for _, piece := range gap.Context {
		if piece.Text != "" {
			files = append(files, extraFile{piece.Path, piece.Text})
		}
	}
	return files
}
