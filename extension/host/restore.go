package host

import (
	"encoding/json"
	"fmt"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
)

// hostMembers returns the members of a payload that no replacement can change, by
// their names on the wire. A nil value stands for a member that is absent.
func hostMembers(value any) map[string]any {
	switch p := value.(type) {
	case *extension.InferenceRequestPayload:
		members := map[string]any{"callId": p.CallID, "conversationId": unlessZero(p.ConversationID), "plugin": unlessZero(p.Plugin), "sources": p.Sources}
		if p.Pin {
			members["pin"] = true
		}
		return members
	case *extension.ResourcesChangedPayload:
		return map[string]any{"excluded": unlessZero(p.Excluded)}
	}
	return nil
}

func unlessZero[T comparable](value T) any {
	if value == *new(T) {
		return nil
	}
	return value
}

// restore puts the host's members of old into a replacement, and keeps all its others.
func restore(old any, replacement json.RawMessage) (json.RawMessage, error) {
	kept := hostMembers(old)
	if kept == nil {
		return replacement, nil
	}
	var members map[string]json.RawMessage
	if err := jsonx.Unmarshal(replacement, &members); err != nil {
		return nil, err
	}
	for name, value := range members {
		if _, isHosts := kept[name]; !isHosts {
			kept[name] = value
		}
	}
	for name, value := range kept {
		if value == nil {
			delete(kept, name)
		}
	}
	return jsonx.Marshal(kept)
}

// pinError is the fault of a replacement that changes a pinned model. It refuses the
// call even if the plugin is optional: the model that it turned away from may be one that it forbids.
type pinError struct{ pinned, wanted string }

func (e pinError) Error() string {
	return fmt.Sprintf("it sends the request to %.200s, but an earlier plugin pinned it to %.200s", e.wanted, e.pinned)
}
