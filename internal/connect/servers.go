package connect

import (
	"errors"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/providers"
)

// A server is one of the choices of the first step, as docs/models.md lists them.
type server struct {
	label, name, kind string
	address           string // for one that is not hosted, only a proposal
	keyVariable       string // set for a hosted one
	model             string // offered first, if the server lists it
}

var servers = []server{
	{"DeepSeek", "deepseek", "openai", "https://api.deepseek.com", "DEEPSEEK_API_KEY", "deepseek-flash"},
	{"OpenAI", "openai", "responses", "https://api.openai.com/v1", "OPENAI_API_KEY", "gpt-6.1-sol"},
	{"Anthropic", "anthropic", "anthropic", "https://api.anthropic.com", "ANTHROPIC_API_KEY", "claude-sonnet-5-6"},
	{"Gemini", "gemini", "openai", "https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY", "gemini-3.6-flash"},
	{"OpenRouter", "openrouter", "openai", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY", ""},
	{"Mistral", "mistral", "openai", "https://api.mistral.ai/v1", "MISTRAL_API_KEY", "mistral-medium-latest"},
	{"Ollama", "ollama", "openai", "http://localhost:11434/v1", "", ""},
	{"llama.cpp", "llamacpp", "openai", "http://localhost:9931/v1", "", ""},
	{"vLLM", "vllm", "openai", "http://localhost:8000/v1", "", ""},
	{"LM Studio", "lmstudio", "openai", "http://localhost:1234/v1", "", ""},
	{"Another server, with OpenAI's API", "custom", "openai", "", "", ""},
	{"Another server, with Anthropic's API", "custom", "anthropic", "", "", ""},
}

func (s server) hosted() bool { return s.keyVariable != "" }

// provider returns the configured provider at an address, or else a new one with a free name.
func (s server) provider(address string, configured []providers.Spec) providers.Spec {
	spec := providers.Spec{Name: s.name, Kind: s.kind, BaseURL: address, APIKeyEnv: s.keyVariable}
	for _, p := range configured {
		if p.Address() == spec.Address() && p.Kind == spec.Kind || s.hosted() && p.Host() == spec.Host() {
			return p
		}
	}
	for n := 2; slices.ContainsFunc(configured, func(p providers.Spec) bool { return p.Name == spec.Name }); n++ {
		spec.Name = s.name + "-" + strconv.Itoa(n)
	}
	return spec
}

// origin is the scheme, host and port of a provider's base URL.
func origin(spec providers.Spec) string {
	u, err := url.Parse(spec.BaseURL)
	if err != nil {
		return ""
	}
	return u.Scheme + "://" + strings.ToLower(u.Host)
}

// baseURL reads an address as users type it: perhaps with no scheme, or with an
// endpoint's path. Its errors never quote it, as a key may have been pasted there.
func baseURL(typed string) (string, error) {
	bare := !strings.Contains(typed, "://")
	if bare {
		typed = "https://" + typed
	}
	u, err := url.Parse(typed)
	switch {
	case err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https",
		bare && u.Host != "localhost" && !strings.ContainsAny(u.Host, ".:"):
		return "", errors.New("an address looks like http://localhost:8000/v1 or https://llm.example/v1")
	case u.User != nil || u.RawQuery != "" || u.Fragment != "":
		return "", errors.New("leave out any user name, password and ?query; a key is asked for separately")
	}
	if ip, _ := netip.ParseAddr(u.Hostname()); bare && (u.Hostname() == "localhost" || ip.IsLoopback() || ip.IsPrivate()) {
		u.Scheme = "http"
	}
	address := strings.TrimRight(u.String(), "/")
	for _, endpoint := range []string{"/chat/completions", "/messages", "/models"} {
		if strings.HasSuffix(strings.TrimRight(u.Path, "/"), endpoint) {
			address = strings.TrimSuffix(address, endpoint)
		}
	}
	return address, nil
}
