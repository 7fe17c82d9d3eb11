package history

import (
	"encoding/json"
	"errors"
	"maps"
	"regexp"
	"strconv"

	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
)

// versionMember finds the version in a header that may no longer be JSON.
var versionMember = regexp.MustCompile(`"version"\s*:\s*(\d+)`)

// rebuildHeader derives a header from the first turn, for a file whose first line is no header.
// That line may itself be a turn. A file with no turn is not a conversation.
func (s *scanner) rebuildHeader(firstLine []byte) (header, error) {
	turn, ok := decodeConversationTurn(firstLine)
	version := 0
	if match := versionMember.FindSubmatch(firstLine); match != nil && !ok {
		version, _ = strconv.Atoi(string(match[1]))
	}
	for !ok {
		line, err := s.line()
		if err != nil {
			return header{}, err
		}
		if len(line) == 0 {
			return header{}, errors.New("its first line is not the header of a reasonix-ls conversation, and it holds no turn")
		}
		turn, ok = decodeConversationTurn(line)
	}
	s.found = []Turn{turn}
	h := headerFor(turn)
	h.Version = max(h.Version, version) // A later format stays refused.
	return h, nil
}

// decodeConversationTurn is [decodeTurn] for a line that must prove to be a turn: every member of
// a turn is optional, so any JSON object decodes as one.
func decodeConversationTurn(line []byte) (Turn, bool) {
	turn, ok := decodeTurn(line)
	return turn, ok && (turn.Prompt != "" || len(turn.Messages) > 0)
}

// decodeTurn reports false for a line that is not a JSON object. A member that doesn't fit its
// field is left out, and the rest of the turn is kept.
func decodeTurn(line []byte) (Turn, bool) {
	var turn Turn
	if jsonx.Unmarshal(line, &turn) == nil {
		return turn, true
	}
	var members map[string]json.RawMessage
	if jsonx.Unmarshal(line, &members) != nil {
		return Turn{}, false
	}
	maps.DeleteFunc(members, func(name string, value json.RawMessage) bool {
		_, err := turnOf(map[string]json.RawMessage{name: value})
		return err != nil
	})
	turn, err := turnOf(members)
	return turn, err == nil
}

func turnOf(members map[string]json.RawMessage) (turn Turn, err error) {
	data, err := jsonx.Marshal(members)
	if err == nil {
		err = jsonx.Unmarshal(data, &turn)
	}
	return turn, err
}
