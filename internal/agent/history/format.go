package history

import (
	"bytes"
	"fmt"
	"strings"
	"time"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
	"github.com/reasonix-ls/reasonix-ls/internal/seen"
	"github.com/reasonix-ls/reasonix-ls/internal/sources"
)

const (
	formatName    = "reasonix-ls/history"
	formatVersion = 1
	titleRunes    = 80
)

// Turn is one prompt and all that followed from it. Text is stored byte for byte, except that a
// byte which is not UTF-8 becomes U+FFFD, as it does on its way to a model.
type Turn struct {
	ID     string    `json:"id,omitzero"`
	Time   time.Time `json:"time,omitzero"`
	Prompt string    `json:"prompt,omitzero"`
	Model  string    `json:"model,omitzero"`
	Root   string    `json:"root,omitzero"`
	// Chosen is the model that the prompt named, if it named one. Model is the one that answered.
	Chosen string `json:"chosen,omitzero"`
	// Subject is the URI of the document that was last attached.
	Subject string `json:"subject,omitzero"`
	// Environment is set when the text that ends the system prompt was made in this turn.
	Environment string `json:"environment,omitzero"`
	// Rules is set when the rules message changed in this turn.
	Rules *string `json:"rules,omitzero"`
	// Messages is what this turn added.
	Messages []extension.Message `json:"messages,omitempty"`
	// Sources names the files whose text Messages holds. It is nil if that was not recorded.
	Sources []sources.Source `json:"sources,omitzero"`
	// Context is set after a compaction: all that the model is shown from now on, in place of
	// every earlier message and of Messages.
	Context []extension.Message `json:"context,omitzero"`
	Usage   inference.Totals    `json:"usage,omitzero"`
	Tokens  int                 `json:"tokens,omitzero"`
	// Outcome is empty for a finished turn, else "stopped" or "failed".
	Outcome string `json:"outcome,omitzero"`
	// Error is why a turn failed.
	Error string `json:"error,omitzero"`
	// ToolErrors says, for each tool result in Messages, whether its call failed or was refused.
	ToolErrors []bool       `json:"toolErrors,omitempty"`
	Notices    []Notice     `json:"notices,omitempty"`
	Attached   []Attachment `json:"attached,omitempty"`
	// Masks is what guards put in place of hidden text, if no earlier turn has it.
	Masks []string `json:"masks,omitempty"`
	// Keeps is set by a retry: how many of the turns that stood before it still do.
	Keeps *int `json:"keeps,omitzero"`
	// Dropped has the ids of the others.
	Dropped []string `json:"dropped,omitempty"`
	// Seen is what the model has now seen of each file that it met in this turn, by path.
	Seen map[string]seen.File `json:"seen,omitempty"`
}

// Notice is a line from the server, which the user was shown after that many of a turn's messages.
type Notice struct {
	After int    `json:"after"`
	Text  string `json:"text"`
	Steer bool   `json:"steer,omitzero"` // it is a prompt of the user's that joined the turn
	// Attached is what was sent with such a prompt.
	Attached []Attachment `json:"attached,omitempty"`
}

// Attachment names a file that was sent with a prompt, or its lines from First to Last, counted from 1.
type Attachment struct {
	Name  string  `json:"name"`
	URI   uri.URI `json:"uri,omitzero"` // absent for pasted text
	First int     `json:"first,omitzero"`
	Last  int     `json:"last,omitzero"`
}

// header is a file's first line. It holds all that a listing needs.
type header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	Title   string `json:"title"`
	Root    string `json:"root,omitzero"`
}

func headerFor(first Turn) header {
	title := fmt.Sprintf("%.*s", titleRunes, strings.Join(strings.Fields(first.Prompt), " "))
	return header{Format: formatName, Version: formatVersion, Title: title, Root: first.Root}
}

func appendLine(to *bytes.Buffer, record any) error {
	line, err := jsonx.Marshal(record)
	if err != nil {
		return err
	}
	to.Write(line)
	return to.WriteByte('\n')
}
