package history

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
)

const (
	formatName    = "reasonix-ls/history"
	formatVersion = 1
	titleRunes    = 80
)

// Turn is one prompt and all that followed from it. Text is stored byte for byte, except that a
// byte which is not UTF-8 becomes U+FFFD, as it does on its way to a model.
type Turn struct {
	Time   time.Time `json:"time,omitzero"`
	Prompt string    `json:"prompt,omitzero"`
	Model  string    `json:"model,omitzero"`
	Root   string    `json:"root,omitzero"`
	// Subject is the URI of the document that was last attached.
	Subject string `json:"subject,omitzero"`
	// Rules is set when the rules message changed in this turn.
	Rules *string `json:"rules,omitzero"`
	// Messages is what this turn added.
	Messages []extension.Message `json:"messages,omitempty"`
	// Context is set after a compaction: all that the model is shown from now on, in place of
	// every earlier message and of Messages.
	Context []extension.Message `json:"context,omitzero"`
	Usage   inference.Totals    `json:"usage,omitzero"`
	Tokens  int                 `json:"tokens,omitzero"`
	// Outcome is empty for a finished turn, else "stopped" or "failed".
	Outcome string `json:"outcome,omitzero"`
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

// position is how far a file has been read. The zero value stands before the header.
type position struct {
	offset  int64
	midLine bool // the last line read had no line feed
}

// scanner reads a file's lines, of any length, from a position.
type scanner struct {
	in *bufio.Reader
	position
}

// line returns the next line, which is empty at the end of the file.
func (s *scanner) line() ([]byte, error) {
	line, err := s.in.ReadBytes('\n')
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if len(line) > 0 {
		s.offset += int64(len(line))
		s.midLine = err != nil
	}
	return line, nil
}

// header reads the first line. It returns the zero header, and goes back to the zero position,
// if the file's first write was torn before the header's end.
func (s *scanner) header() (header, error) {
	line, err := s.line()
	if err != nil {
		return header{}, err
	}
	var h header
	err = jsonx.Unmarshal(bytes.TrimPrefix(line, []byte("\ufeff")), &h)
	switch {
	case len(line) == 0 || err != nil && s.midLine:
		s.position = position{}
		return header{}, nil
	case err != nil || h.Format != formatName || h.Version < 1:
		return header{}, errors.New("its first line is not the header of a reasonix-ls conversation")
	}
	return h, nil
}

// checkHeader reads the first line and refuses a format that this release doesn't know.
func (s *scanner) checkHeader() error {
	h, err := s.header()
	if h.Version > formatVersion {
		return fmt.Errorf("it is in history format %d and this release reads format %d: update reasonix-ls", h.Version, formatVersion)
	}
	return err
}

// turns reads to the end of the file. It passes over torn writes: lines that aren't JSON objects.
func (s *scanner) turns() ([]Turn, error) {
	var turns []Turn
	for {
		start := s.offset
		line, err := s.line()
		if len(line) == 0 {
			return turns, err
		}
		var turn Turn
		if err := jsonx.Unmarshal(line, &turn); err == nil {
			turns = append(turns, turn)
		} else if jsonx.IsObject(line) {
			return nil, fmt.Errorf("the line at byte %d is not a turn: %w", start, err)
		}
	}
}
