package extension

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"go.lsp.dev/jsonrpc2"
)

// ErrUnsupported reports that the host lacks the feature that a call needs, as
// Reasonix does. Test for it with [errors.Is].
var ErrUnsupported = errors.ErrUnsupported

// Supports reports whether the host has a feature, such as [FeatureModel]. The
// manifest must still ask for the model and for documents.
func (c *Client) Supports(feature string) bool {
	return c.editor && slices.Contains(c.features, feature)
}

// AssumeHost takes the place of the variables [EnvHost] and [EnvHostFeatures],
// for a client that no host started. Call it before [Client.Serve].
func (c *Client) AssumeHost(name string, features ...string) {
	c.editor, c.features = name == HostName, features
}

// ReasonOf returns the protocol's name for the cause of a failed call, such as
// [ReasonRefused], or "" if err has none.
func ReasonOf(err error) Reason {
	known, ok := errors.AsType[*jsonrpc2.Error](err)
	if !ok {
		return ""
	}
	data, _ := Decode[struct {
		Reason Reason `json:"reason"`
	}](known.Data) // An error may have no data.
	return data.Reason
}

// callService is call for a method that needs a feature.
func callService[R any](ctx context.Context, c *Client, feature, method string, params any) (R, error) {
	var result R
	if !c.Supports(feature) {
		return result, fmt.Errorf("%s: %w: this host lacks the feature %q", method, ErrUnsupported, feature)
	}
	err := c.call(ctx, method, params, &result)
	return result, err
}

// Complete asks the user's model, through their guards and budget. The host runs
// one such call for a plugin at a time, and fails a second with [ReasonBusy].
func (c *Client) Complete(ctx context.Context, params ModelCompleteParams) (ModelCompleteResult, error) {
	return callService[ModelCompleteResult](ctx, c, FeatureModel, MethodModelComplete, params)
}

// ReadDocument reads a file as the editor has it, unsaved text included.
func (c *Client) ReadDocument(ctx context.Context, params DocumentReadParams) (Document, error) {
	return callService[Document](ctx, c, FeatureDocuments, MethodDocumentRead, params)
}

// ProposeEdit puts edits up for review, and returns before the user has decided.
func (c *Client) ProposeEdit(ctx context.Context, params EditProposeParams) (proposalID string, err error) {
	result, err := callService[EditProposeResult](ctx, c, FeatureDocuments, MethodEditPropose, params)
	return result.ProposalID, err
}

// PublishDiagnostics replaces this plugin's diagnostics of a document, and
// reports whether the host took them.
func (c *Client) PublishDiagnostics(ctx context.Context, params DiagnosticsPublishParams) (accepted bool, err error) {
	result, err := callService[Accepted](ctx, c, FeatureDocuments, MethodDiagnosticsPublish, params)
	return result.Accepted, err
}

// RangeOf returns the range of text[start:end].
func RangeOf(text string, start, end int) Range {
	return Range{Start: positionAfter(text[:start]), End: positionAfter(text[:end])}
}

func positionAfter(text string) Position {
	lastLine := text[strings.LastIndexAny(text, "\r\n")+1:]
	return Position{
		Line:      strings.Count(text, "\n") + strings.Count(text, "\r") - strings.Count(text, "\r\n"),
		Character: len(utf16.Encode([]rune(lastLine))),
	}
}

func (c *Client) suggestMentions(p *MentionSuggestParams) (result MentionSuggestResult, err error) {
	if c.on.suggest != nil {
		result.Items, err = c.on.suggest(c.life, p)
	}
	return result, err
}

func (c *Client) resolveMention(p *MentionResolveParams) (*MentionResolveResult, error) {
	result, err := c.on.resolve(c.life, p)
	return cmp.Or(result, &MentionResolveResult{}), err
}
