package openai

import (
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

const (
	openTag  = "<think>"
	closeTag = "</think>"
)

type thinkState int

const (
	undecided thinkState = iota
	thinking
	afterThinking // dropping the line breaks that follow the closing tag
	answering
)

// thinkSplitter takes reasoning out of a reply that opens with <think>.
// Anywhere else the tag is ordinary text. Tags may straddle pieces.
type thinkSplitter struct {
	state thinkState
	held  string // text that may turn out to be part of a tag
}

func (s *thinkSplitter) write(text string, send func(kind, text string)) {
	text, s.held = s.held+text, ""
	if s.state == undecided {
		start := strings.TrimLeft(text, " \t\r\n")
		if rest, ok := strings.CutPrefix(start, openTag); ok {
			text, s.state = rest, thinking
		} else if strings.HasPrefix(openTag, start) {
			s.held = text
			return
		}
	}
	if s.state == thinking {
		thought, rest, closed := strings.Cut(text, closeTag)
		if i := strings.LastIndexByte(text, '<'); !closed && i >= 0 && strings.HasPrefix(closeTag, text[i:]) {
			thought, s.held = text[:i], text[i:]
		}
		send(extension.ChunkReasoning, thought)
		if !closed {
			return
		}
		text, s.state = rest, afterThinking
	}
	if s.state == afterThinking {
		text = strings.TrimLeft(text, "\r\n")
		if text == "" {
			return
		}
	}
	s.state = answering
	send(extension.ChunkText, text)
}

// flush sends what was held back. An unclosed block is all reasoning.
func (s *thinkSplitter) flush(send func(kind, text string)) {
	if s.state == thinking {
		send(extension.ChunkReasoning, s.held)
	} else {
		send(extension.ChunkText, s.held)
	}
}
