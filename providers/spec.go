package providers

import (
	"cmp"
	"net/netip"
	"net/url"
	"strings"
)

// Spec is one [[providers]] table of config.toml. The key names are Reasonix's.
type Spec struct {
	Name              string            `toml:"name"`
	Kind              string            `toml:"kind"`
	BaseURL           string            `toml:"base_url"`
	RequestURL        string            `toml:"request_url"` // the exact endpoint; wins over BaseURL
	ChatURL           string            `toml:"chat_url"`    // Reasonix's older name for RequestURL
	Models            []string          `toml:"models"`
	Model             string            `toml:"model"`   // short for a Models of one
	Default           string            `toml:"default"` // the model that the bare name means
	APIKeyEnv         string            `toml:"api_key_env"`
	APIKeyCommand     []string          `toml:"api_key_command"`
	AuthHeader        bool              `toml:"auth_header"` // kind "anthropic": send the key as a bearer token
	CAFile            string            `toml:"ca_file"`     // PEM certificates to trust beside the system's
	NoProxy           bool              `toml:"no_proxy"`    // ignore the environment's proxy
	Headers           map[string]string `toml:"headers"`
	ExtraBody         map[string]any    `toml:"extra_body"`
	ContextWindow     int               `toml:"context_window"`
	MaxOutputTokens   int               `toml:"max_output_tokens"` // positive: a cap; negative: never sent
	Thinking          string            `toml:"thinking"`
	Effort            string            `toml:"effort"`
	ReasoningProtocol string            `toml:"reasoning_protocol"`
	Price             *Price            `toml:"price"`
	Prices            map[string]Price  `toml:"prices"`
	FIM               string            `toml:"fim"`
}

// Price is what a million tokens cost.
type Price struct {
	CacheHit float64 `toml:"cache_hit"`
	// CacheWrite is for input that is written to the cache; 0 means 1.25 times Input.
	CacheWrite float64 `toml:"cache_write"`
	Input      float64 `toml:"input"`
	Output     float64 `toml:"output"`
	Currency   string  `toml:"currency"`
}

// PriceOf returns the price of a model, if the spec gives one.
func (s Spec) PriceOf(model string) (Price, bool) {
	if price, ok := s.Prices[model]; ok {
		return price, true
	}
	if s.Price != nil {
		return *s.Price, true
	}
	return Price{}, false
}

// Host returns the lower-case name or address that requests go to.
func (s Spec) Host() string {
	u, err := url.Parse(cmp.Or(s.RequestURL, s.ChatURL, s.BaseURL))
	if err != nil {
		return ""
	}
	return strings.ToLower(u.Hostname())
}

// Address names where requests go, without any credential in a URL's user or query.
func (s Spec) Address() string {
	var addresses []string
	for _, raw := range []string{s.BaseURL, cmp.Or(s.RequestURL, s.ChatURL)} {
		if u, err := url.Parse(raw); err == nil && raw != "" {
			addresses = append(addresses, u.Scheme+"://"+strings.ToLower(u.Host)+strings.TrimRight(u.EscapedPath(), "/"))
		}
	}
	return cmp.Or(strings.Join(addresses, " and "), "the default address of the kind "+s.Kind)
}

// Loopback reports whether the back end runs on this machine.
func (s Spec) Loopback() bool {
	host := s.Host()
	address, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && address.IsLoopback()
}
