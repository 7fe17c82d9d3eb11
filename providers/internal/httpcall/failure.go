package httpcall

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/reasonix-ls/reasonix-ls/providers"
)

const (
	maxErrorBody  = 64 << 10
	errorBodyWait = 10 * time.Second
	maxMessage    = 500 // characters

	// minSecret spares placeholder keys such as "x", whose removal would garble a message.
	minSecret = 4
	// minHeaderSecret spares ordinary header values such as "true".
	minHeaderSecret = 8
)

// refusal turns a response that is not a success into an error.
func (c *Call) refusal(response *http.Response, body *idleReader) error {
	body.limit = min(body.limit, errorBodyWait)
	data, _ := io.ReadAll(io.LimitReader(body, maxErrorBody)) // the status is enough to go on
	status := response.StatusCode
	err, _ := c.describe(status, string(data))
	err.Message = cmp.Or(err.Message, http.StatusText(status))
	err.Hint = cmp.Or(err.Hint, c.hint(response))
	if trace := response.Header.Get("X-Ds-Trace-Id"); trace != "" && status/100 == 5 {
		err.Hint = "trace id " + c.clean(trace)
	}
	after, asked := retryAfter(response.Header)
	if status == http.StatusPaymentRequired && asked {
		err.Billing, err.Hint = false, "" // OpenRouter's temporary 402
	}
	advice := response.Header.Get("X-Should-Retry")
	wanted := retryStatus(status) || advice == "true" || status == http.StatusPaymentRequired
	if err.Billing || !wanted || advice == "false" {
		return err
	}
	if asked && after > maxDelay {
		err.Hint = "try again in " + after.Round(time.Second).String()
		return err
	}
	return &transient{error: err, after: after, asked: asked}
}

func (c *Call) hint(response *http.Response) string {
	switch status := response.StatusCode; {
	case status == http.StatusUnauthorized && c.Key.Value != "":
		return "check the key in " + c.Key.Source
	case status == http.StatusUnauthorized:
		return "no key was sent; set " + cmp.Or(c.Key.Source, "api_key_env for this provider")
	case status == http.StatusNotFound:
		return "check the model's name, and base_url, which often ends in /v1"
	case status/100 == 3:
		target, err := response.Location()
		if err != nil {
			return ""
		}
		return "redirects are not followed; if you trust " + c.clean(target.Scheme+"://"+target.Host+target.Path) + ", set request_url to it"
	}
	return ""
}

// describe reads an error document of any common shape, or else quotes body.
// code is the HTTP status that the document names, or 0.
func (c *Call) describe(status int, body string) (err *providers.Error, code int) {
	var fields map[string]any
	if json.Unmarshal([]byte(body), &fields, jsontext.AllowInvalidUTF8(true)) != nil {
		fields = nil
	}
	if inner, ok := fields["error"].(map[string]any); ok {
		fields = inner
	}
	text := func(name string) string {
		s, _ := fields[name].(string)
		return s
	}
	code, _ = strconv.Atoi(fmt.Sprint(fields["code"])) // often a word, or absent
	switch text("type") {
	case "overloaded_error", "api_error", "rate_limit_error", "timeout_error": // Anthropic gives no code
		code = cmp.Or(code, http.StatusServiceUnavailable)
	}
	err = &providers.Error{
		Provider: c.Provider,
		Status:   status,
		Message:  c.clean(cmp.Or(text("message"), text("error"), text("detail"), body)),
		Billing: status == http.StatusPaymentRequired || code == http.StatusPaymentRequired ||
			text("code") == "insufficient_quota" || text("type") == "insufficient_quota" ||
			text("type") == "billing_error" || strings.Contains(text("message"), "credit balance is too low"),
	}
	if text("type") == "exceed_context_size_error" {
		err.Hint = "start the server with a larger context, and set context_window to match"
	}
	if err.Billing {
		err.Hint = "check the account's balance or quota"
	}
	return err, code
}

// clean makes a server's words safe to show: one short line, with no secret of the call.
func (c *Call) clean(text string) string {
	for _, secret := range c.secrets() {
		text = strings.ReplaceAll(text, secret, "[hidden]")
	}
	words := strings.FieldsFunc(text[:min(len(text), maxErrorBody)], func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	runes := []rune(strings.Join(words, " "))
	if len(runes) > maxMessage {
		return string(runes[:maxMessage]) + "…"
	}
	return string(runes)
}

// secrets lists the key, and whatever else the user may have put one in.
func (c *Call) secrets() []string {
	var secrets, candidates []string
	if len(c.Key.Value) >= minSecret {
		secrets = append(secrets, c.Key.Value)
	}
	for name, values := range c.Header {
		if name != "Content-Type" && name != "Accept" && name != "User-Agent" && name != "Anthropic-Version" {
			candidates = append(candidates, values...)
		}
	}
	if u, err := url.Parse(c.URL); err == nil {
		password, _ := u.User.Password()
		candidates = append(candidates, password)
		for _, values := range u.Query() {
			candidates = append(candidates, values...)
		}
	}
	for _, value := range candidates {
		if value = strings.TrimPrefix(value, "Bearer "); len(value) >= minHeaderSecret {
			secrets = append(secrets, value)
		}
	}
	return secrets
}
