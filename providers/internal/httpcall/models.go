package httpcall

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
	"github.com/reasonix-ls/reasonix-ls/providers"
)

const maxModelPages = 50

// modelPage is a page of any server's list. Each has its own name for the window.
type modelPage struct {
	Data jsonx.Counts[[]struct {
		ID         string `json:"id"`
		Anthropic  int    `json:"max_input_tokens"`
		OpenRouter int    `json:"context_length"`
		Mistral    int    `json:"max_context_length"`
		VLLM       int    `json:"max_model_len"`
		Groq       int    `json:"context_window"`
		LlamaCpp   struct {
			Window int `json:"n_ctx"` // n_ctx_train may be far more than the server allows
		} `json:"meta"`
	}] `json:"data"`
	HasMore bool   `json:"has_more"`
	LastID  string `json:"last_id"`
}

// Models gets every page of the list at /models.
func (e *Endpoint) Models(ctx context.Context) (models []providers.Listed, err error) {
	c, err := e.call(ctx)
	if err != nil {
		return nil, err
	}
	u, err := url.Parse(c.URL)
	if err != nil || !strings.HasSuffix(u.Path, e.Path) {
		return nil, providers.ErrNoList
	}
	u.Path = strings.TrimSuffix(u.Path, e.Path) + "/models"
	for range maxModelPages {
		var page modelPage
		c.URL, c.get = u.String(), true
		err := c.Do(ctx, func(response *Response) error {
			document, err := response.Document()
			_ = json.Unmarshal(document, &page, Lenient()) // Anything else lists no more models.
			return err
		})
		if err != nil {
			return nil, err
		}
		for _, m := range page.Data.V {
			models = append(models, providers.Listed{ID: m.ID, Window: cmp.Or(m.VLLM, m.LlamaCpp.Window, m.Anthropic, m.OpenRouter, m.Mistral, m.Groq)})
		}
		query := u.Query()
		if !page.HasMore || page.LastID == query.Get("after_id") {
			break
		}
		query.Set("after_id", page.LastID)
		u.RawQuery = query.Encode()
	}
	return models, nil
}
