package agent

import (
	"context"
	"errors"
	"hash/maphash"
	"strings"
	"sync"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/internal/edit"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// maxWatched is how many written files a conversation watches for the user's changes.
const maxWatched = 32

type writeArguments struct {
	Path    string  `json:"path"`
	Content *string `json:"content"`
	Old     string  `json:"old_string"`
	New     *string `json:"new_string"`
}

func editFile(ctx context.Context, c *call) (string, error) {
	return c.write(ctx, func(u uri.URI, args writeArguments) (*edit.Proposal, error) {
		if args.New == nil {
			return nil, errors.New("new_string is missing")
		}
		return c.Edits.Replace(ctx, c.gen, u, args.Old, *args.New, c.sent)
	})
}

func writeFile(ctx context.Context, c *call) (string, error) {
	return c.write(ctx, func(u uri.URI, args writeArguments) (*edit.Proposal, error) {
		if args.Content == nil {
			return nil, errors.New("content is missing")
		}
		p, err := c.Edits.Write(ctx, c.gen, u, *args.Content, c.sent)
		if err != nil {
			return nil, err
		}
		// A whole text from an older reading would undo what the user did since.
		if read, ok := c.seen[p.File.URI]; ok && !p.Create && read != hashOf(p.File.Document) {
			return nil, errors.New(p.File.Name + " has changed since you read it; read it again")
		}
		return p, nil
	})
}

// saw records the version of a file that the model is shown.
func (t *turn) saw(doc *workspace.Document) { t.seen[doc.URI] = hashOf(doc) }

var hashSeed = maphash.MakeSeed()

func hashOf(doc *workspace.Document) uint64 {
	return maphash.String(hashSeed, strings.TrimSuffix(workspace.LF(doc.String()), "\n"))
}

// write makes a proposal and sees it through. Under ask, the diff is the approval.
func (c *call) write(ctx context.Context, draft func(uri.URI, writeArguments) (*edit.Proposal, error)) (string, error) {
	cfg, _ := c.Config.Current()
	review := cfg.Permissions.Write == config.Ask
	if !review {
		if err := c.permit(ctx, cfg.Permissions.Write, "", false); err != nil {
			return "", err
		}
	}
	var args writeArguments
	if err := jsonx.Unmarshal([]byte(c.Arguments), &args); err != nil {
		return "", err
	}
	u, err := c.env().Resolve(args.Path)
	if err != nil {
		return "", err
	}
	p, err := draft(u, args)
	if err != nil {
		return "", err
	}
	p.TurnID, p.Gate = c.prompt.TurnID, func() error { return nil }
	if review {
		c.tell(ctx, "approval_request", "")
		p.Gate = sync.OnceValue(func() error {
			c.tell(ctx, "prompt_answered", "")
			return c.authorize(ctx, allowed)
		})
	} else {
		_ = c.Edits.Accept(ctx, p) // One that the editor did not take goes to review.
	}
	c.await(ctx, p)
	switch state, result, err := p.Outcome(); {
	case state == edit.Accepted:
		return c.wrote(ctx, p, result), nil
	case state == edit.Rejected && review:
		c.tell(ctx, "prompt_answered", "")
		return "", c.authorize(ctx, declined)
	case state == edit.Rejected:
		return "", errDeclined
	default:
		return "", err
	}
}

func (c *call) await(ctx context.Context, p *edit.Proposal) {
	select {
	case <-p.Done():
		return
	default:
		c.Edits.Offer(p)
	}
	select {
	case <-p.Done():
	case <-ctx.Done():
		c.Edits.Withdraw(p, ctx.Err())
	}
}

// wrote tells the model how the changed lines now read, so that it may change them again.
func (c *call) wrote(ctx context.Context, p *edit.Proposal, result *workspace.Document) string {
	if _, watched := c.written[result.URI]; watched || len(c.written) < maxWatched {
		c.written[result.URI] = result.Detached()
	}
	if read, ok := c.seen[result.URI]; !ok || p.Create || read == hashOf(p.File.Document) {
		c.saw(&workspace.Document{URI: result.URI, Text: workspace.NewText(p.Proposed())})
	}
	text := "The user's editor has applied the change to " + p.File.Name + "; the user saves it."
	if file, err := c.Workspace.AdmitAs(ctx, result.URI, result, workspace.ByServer); err == nil && c.Name == "edit_file" {
		text += "\n" + c.changedLines(ctx, p.File.Document, file, extension.PurposeTool)
	}
	return text
}
