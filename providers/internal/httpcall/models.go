package httpcall

import (
	"context"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/reasonix-ls/reasonix-ls/providers"
)

// ListModels gets the list at /models, which lies beside the endpoint that c
// would post to. Both vendors' formats give it as data[].id.
func (c Call) ListModels(ctx context.Context, endpoint string) (models []string, err error) {
	u, err := url.Parse(c.URL)
	if err != nil || !strings.HasSuffix(u.Path, endpoint) {
		return nil, providers.ErrNoList
	}
	u.Path = strings.TrimSuffix(u.Path, endpoint) + "/models"
	c.URL, c.Body, c.get = u.String(), nil, true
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
