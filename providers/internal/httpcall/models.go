package httpcall

import (
	"context"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/reasonix-ls/reasonix-ls/providers"
)

// Models gets the list at /models. Every format gives it as data[].id.
func (e *Endpoint) Models(ctx context.Context) (models []string, err error) {
	c, err := e.call(ctx)
	if err != nil {
		return nil, err
	}
	u, err := url.Parse(c.URL)
	if err != nil || !strings.HasSuffix(u.Path, e.Path) {
		return nil, providers.ErrNoList
	}
	u.Path = strings.TrimSuffix(u.Path, e.Path) + "/models"
	c.URL, c.get = u.String(), true
	err = c.Do(ctx, func(response *Response) error {
		var list struct {
			Data []struct {
				ID string `json:"id"`
			} `json:"data"`
		}
		document, err := response.Document()
		if err == nil && json.Unmarshal(document, &list) == nil {
			for _, model := range list.Data {
				models = append(models, model.ID)
			}
		}
		return err
	})
	return models, err
}
