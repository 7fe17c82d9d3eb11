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

// rawFormat names the endpoint of a spec that takes a prompt as it is.
func rawFormat(spec providers.Spec) string {
	if format := spec.FillFormat(); format == "ollama" || format == "deepseek" {
		return format
	}
	return "completions"
}

// fillerOf returns nil for no format, with which completions go to the chat endpoint.
func fillerOf(spec providers.Spec, format string, chat url.URL) *filler {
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

func (p *provider) fill(ctx context.Context, f *filler, call providers.Call, emit func(extension.Chunk)) error {
	endpoint, name := p.Endpoint, f.format
	endpoint.URL = f.url
	encode := func(call providers.Call, changes adapt.Changes) object { return p.fillBody(f, call, changes) }
	decode := func(a *httpcall.Answer) httpcall.Decoder {
		if name == "ollama" || name == "llamacpp" {
			return &nativeDecoder{Answer: a}
		}
		return &decoder{Answer: a, verbatim: true}
	}
	return endpoint.Post(ctx, httpcall.Format{Encode: encode, Decode: decode, Fills: true, Lines: name == "ollama"}, call, emit)
}

// fillBody lets extra_body add members, but not change the prompt or its limit.
func (p *provider) fillBody(f *filler, call providers.Call, changes adapt.Changes) object {
	gap := shape.GapOf(call.Request.Messages)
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
	if call.Form.Layout == providers.Raw {
		delete(body, "suffix")
		body["prompt"], sampling["stop"] = rawPrompt(call.Request.Messages), call.Form.Stops
		if f.format == "ollama" {
			body["raw"] = true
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

func rawPrompt(messages []extension.Message) string {
	contents := make([]string, len(messages))
	for i, m := range messages {
		contents[i] = m.Content
	}
	return strings.Join(contents, "\n")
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
