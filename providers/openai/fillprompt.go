package openai

import (
	"cmp"
	"path"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/providers/internal/shape"
)

// plainPrompt is the context and then the prefix. It is never empty, which
// Ollama takes as a request to load the model.
func plainPrompt(gap *shape.Gap) string {
	parts := gap.Lead(make([]string, 0, 32), commentLabel)
	return cmp.Or(strings.Join(append(parts, gap.Prefix), ""), "\n")
}

// commentLabel makes a file's name a comment, so that a base model reads only code.
func commentLabel(name string) string {
	switch path.Ext(name) {
	case "", ".py", ".rb", ".sh", ".bash", ".zsh", ".pl", ".r", ".jl", ".ex", ".exs", ".nix", ".toml", ".yaml", ".yml":
		return "# " + shape.FileLabel
	case ".lua", ".sql", ".hs", ".elm":
		return "-- " + shape.FileLabel
	}
	return "// " + shape.FileLabel
}

// template is a model family's layout of a raw prompt. It is cut up before any
// code goes in, so code that holds {prefix} or {suffix} stays as it is.
type template struct {
	opening, middle, closing string
	suffixFirst              bool
	fileMark                 string // opens each file, in families trained on repositories
	stops                    []string
}

// templateOf returns nil for a format that is no template.
func templateOf(format string) *template {
	switch format {
	case "qwen":
		return cutTemplate("<|fim_prefix|>{prefix}<|fim_suffix|>{suffix}<|fim_middle|>", "<|file_sep|>",
			"<|endoftext|>", "<|fim_pad|>", "<|file_sep|>", "<|repo_name|>", "<|im_start|>", "<|im_end|>")
	case "starcoder":
		return cutTemplate("<fim_prefix>{prefix}<fim_suffix>{suffix}<fim_middle>", "<file_sep>", "<|endoftext|>", "<file_sep>")
	case "codellama":
		return cutTemplate("<PRE> {prefix} <SUF>{suffix} <MID>", "", "<EOT>")
	case "deepseek-coder":
		return cutTemplate("<｜fim▁begin｜>{prefix}<｜fim▁hole｜>{suffix}<｜fim▁end｜>", "", "<｜end▁of▁sentence｜>")
	case "codestral":
		return cutTemplate("[SUFFIX]{suffix}[PREFIX]{prefix}", "")
	}
	if strings.Contains(format, "{prefix}") {
		return cutTemplate(format, "")
	}
	return nil
}

func cutTemplate(text, fileMark string, stops ...string) *template {
	t := &template{fileMark: fileMark, stops: stops}
	first, second := "{prefix}", "{suffix}"
	t.suffixFirst = strings.Index(text, second) < strings.Index(text, first)
	if t.suffixFirst {
		first, second = second, first
	}
	t.opening, text, _ = strings.Cut(text, first)
	t.middle, t.closing, _ = strings.Cut(text, second)
	for _, part := range []string{t.opening, t.middle, t.closing} {
		// Only what looks like a token stops an answer; plain words may occur in code.
		part = strings.TrimSpace(part)
		if strings.HasSuffix(part, ">") || strings.HasSuffix(part, "]") {
			t.stops = append(t.stops, part)
		}
	}
	return t
}

// apply sets the prompt, and the stops unless extra_body has its own.
func (t *template) apply(body object, gap *shape.Gap) {
	parts := make([]string, 0, 32)
	if t.fileMark != "" {
		parts = gap.Lead(parts, func(string) string { return t.fileMark })
	}
	parts = append(parts, t.opening)
	if t.suffixFirst {
		parts = append(parts, gap.Suffix, t.middle)
	}
	if t.fileMark == "" {
		parts = gap.Lead(parts, commentLabel)
	}
	parts = append(parts, gap.Prefix)
	if !t.suffixFirst {
		parts = append(parts, t.middle, gap.Suffix)
	}
	body["prompt"] = strings.Join(append(parts, t.closing), "")
	if body["stop"] == nil && len(t.stops) > 0 {
		body["stop"] = t.stops
	}
}
