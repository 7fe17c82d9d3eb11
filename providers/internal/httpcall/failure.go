package httpcall

import (
	"cmp"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"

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
	err := c.describe(status, string(data))
	err.Message = cmp.Or(err.Message, http.StatusText(status))
	if target, missing := response.Location(); status/100 == 3 && missing == nil {
		err.Hint = "redirects are not followed; if you trust " + c.clean(target.Scheme+"://"+target.Host+target.Path) + ", set request_url to it"
	}
	if trace := response.Header.Get("X-Ds-Trace-Id"); trace != "" && status/100 == 5 {
		err.Hint = "trace id " + c.clean(trace)
	}
	after, asked := retryAfter(response.Header)
	if status == http.StatusPaymentRequired && asked {
		err.Cause, err.Hint = providers.CauseRateLimit, "" // OpenRouter's temporary 402
	}
	advice := response.Header.Get("X-Should-Retry")
	wanted := isTemporary(err) || advice == "true" && err.Cause != providers.CauseBilling
	if !wanted || advice == "false" {
		return err
	}
	if asked && after > maxDelay {
		err.Hint = "try again in " + after.Round(time.Second).String()
		return err
	}
	return &transient{error: err, after: after, asked: asked}
}

// describe makes the error for a response's status and an error document, or plain words.
func (c *Call) describe(status int, body string) *providers.Error {
	document := readError(body)
	err := &providers.Error{Provider: c.Provider, Status: status, Message: c.clean(document.message), Labels: c.clean(strings.Join(document.labels, " "))}
	if status == http.StatusOK {
		status = statusOf(document)
	}
	words := strings.ToLower(strings.TrimSpace(err.Message + " " + err.Labels))
	err.Cause = causeOf(status, words)
	switch err.Cause {
	case providers.CauseBilling:
		err.Hint = "check the account's balance or quota"
	case providers.CauseKeyRefused:
		err.Hint = "check the key in " + c.Key.Source
		if c.Key.Value == "" {
			err.Cause, err.Hint = providers.CauseNoKey, "no key was sent; set "+cmp.Or(c.Key.Source, "api_key_env for this provider")
		}
	case providers.CauseUnknownModel, providers.CauseWrongAddress:
		err.Hint = "check the model's name, and base_url, which often ends in /v1"
	case providers.CauseTooLong:
		err.Window = cmp.Or(document.window, windowIn(words))
		if document.window > 0 {
			err.Hint = "start the server with a larger context"
		}
	}
	if strings.Contains(words, "v1/responses") && !strings.Contains(c.URL, "/responses") {
		err.Hint = `this model needs kind = "responses" in its provider's table`
	}
	return err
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
		value = strings.TrimPrefix(value, "Bearer ")
		if len(value) >= minHeaderSecret {
			secrets = append(secrets, value)
		}
	}
	return secrets
}
