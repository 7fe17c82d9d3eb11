package mcp

import (
	"context"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/reasonix-ls/reasonix-ls/internal/display"
)

// Limits on one server's lists.
const (
	maxPages        = 100
	maxItems        = 1000 // tools, and prompts
	maxCatalogBytes = 4 << 20
	maxWarnings     = 20
)

// catalog is what a server offered at one time. Nothing changes it once it is shared.
type catalog struct {
	tools    []*serverTool
	prompts  []*Prompt
	warnings []string
	bytes    int // of all that was listed, whether it could be used or not
}

func (c *catalog) warn(format string, args ...any) {
	if len(c.warnings) < maxWarnings {
		c.warnings = append(c.warnings, display.Line(fmt.Sprintf(format, args...), maxKeptLine))
	}
}

// list reads the server's tools and prompts. Prompts that can't be listed cost it no tool.
func (s *server) list(ctx context.Context, l *link) (*catalog, error) {
	l.stale.Store(false)
	c, can := &catalog{}, l.session.InitializeResult().Capabilities
	if can == nil {
		can = &sdk.ServerCapabilities{}
	}
	if can.Tools != nil || can.Prompts == nil { // Some servers have tools and declare nothing.
		err := s.listTools(ctx, l, c)
		if refused, ok := errors.AsType[*refusal](err); err != nil && (!ok || refused.reply.Code != jsonrpc.CodeMethodNotFound) {
			return nil, err
		}
	}
	if can.Prompts != nil {
		if err := s.listPrompts(ctx, l, c); err != nil && !l.alive() {
			return nil, err
		} else if err != nil {
			c.warn("it has no prompts, since it %s", l.log.masked(err.Error(), maxKeptLine))
		}
	}
	return c, nil
}

func (s *server) listTools(ctx context.Context, l *link, c *catalog) error {
	names, count := newNamer(s.Name), 0
	return c.eachPage("tools", func(cursor string) (next string, full bool, err error) {
		page, err := request(ctx, l, func(ctx context.Context) (*sdk.ListToolsResult, error) {
			return l.session.ListTools(ctx, &sdk.ListToolsParams{Cursor: cursor})
		})
		if err != nil {
			return "", false, err
		}
		for _, listed := range page.Tools {
			if ctx.Err() != nil { // A large schema takes long to repair.
				return "", false, context.Cause(ctx)
			}
			if count == maxItems || c.bytes > maxCatalogBytes {
				return "", true, nil
			}
			count, c.bytes = count+1, c.bytes+len(listed.Name)+len(listed.Description)+len(writtenSchema(listed))
			t, err := newTool(s, listed, names)
			if err != nil {
				c.warn("the tool %.80q is left out: %v", listed.Name, err)
				continue
			}
			c.tools = append(c.tools, t)
		}
		return page.NextCursor, false, nil
	})
}

func (s *server) listPrompts(ctx context.Context, l *link, c *catalog) error {
	names, count := newNamer(s.Name), 0
	return c.eachPage("prompts", func(cursor string) (next string, full bool, err error) {
		page, err := request(ctx, l, func(ctx context.Context) (*sdk.ListPromptsResult, error) {
			return l.session.ListPrompts(ctx, &sdk.ListPromptsParams{Cursor: cursor})
		})
		if err != nil {
			return "", false, err
		}
		for _, listed := range page.Prompts {
			if count == maxItems || c.bytes > maxCatalogBytes {
				return "", true, nil
			}
			count, c.bytes = count+1, c.bytes+len(listed.Name)+len(listed.Description)
			for _, argument := range listed.Arguments {
				c.bytes += len(argument.Name)
			}
			if p := newPrompt(s, listed, names); p != nil {
				c.prompts = append(c.prompts, p)
			}
		}
		return page.NextCursor, false, nil
	})
}

// eachPage follows a list's cursors until it ends, repeats itself or passes a limit.
func (c *catalog) eachPage(what string, read func(cursor string) (next string, full bool, err error)) error {
	cursor, seen := "", map[string]bool{}
	for range maxPages {
		next, full, err := read(cursor)
		switch {
		case full:
			c.warn("its list of %s passes the limit of %d, or of %d MiB, so the rest is left out", what, maxItems, maxCatalogBytes>>20)
			return nil
		case err != nil || next == "":
			return err
		case seen[next] || len(next) > maxSchemaBytes:
			c.warn("its list of %s never ends, so only the first pages were read", what)
			return nil
		}
		cursor, seen[next] = next, true
	}
	c.warn("its list of %s passes the limit of %d pages, so the rest is left out", what, maxPages)
	return nil
}
