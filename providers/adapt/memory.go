package adapt

import (
	"crypto/sha256"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

const (
	maxRefusedSignatures = 4096
	maxRefusedTools      = 256
	maxRefusedToolSets   = 8
)

// Memory is what has been learned of one model. It is safe for concurrent use,
// and the zero value knows nothing.
type Memory struct {
	tookOff atomic.Bool // a request that asked for no reasoning was answered

	mu       sync.Mutex
	changes  Changes
	refused  map[[sha256.Size]byte]bool // hashes of signatures
	tools    []extension.ToolSchema     // that were refused for how they are defined
	toolSets [][]extension.ToolSchema   // likewise, where leaving out single tools was no way out
}

// For returns the changes that a request with these tools needs.
func (m *Memory) For(tools []extension.ToolSchema) Changes {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.changesFor(tools)
}

// Taken returns those of tools that the model is sent.
func (m *Memory) Taken(tools []extension.ToolSchema) []extension.ToolSchema {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.changesFor(tools).Has(NoTools | NoSchemas) {
		return nil
	}
	return without(tools, m.tools)
}

// refuse keeps tools from the model, and returns those that were not kept from it yet.
func (m *Memory) refuse(tools []extension.ToolSchema) []extension.ToolSchema {
	m.mu.Lock()
	defer m.mu.Unlock()
	fresh := without(tools, m.tools)
	m.tools = append(m.tools, fresh...)
	m.tools = slices.Delete(m.tools, 0, max(0, len(m.tools)-maxRefusedTools))
	return fresh
}

func (m *Memory) changesFor(tools []extension.ToolSchema) Changes {
	noneLeft := len(tools) > 0 && len(without(tools, m.tools)) == 0
	if noneLeft || slices.ContainsFunc(m.toolSets, func(set []extension.ToolSchema) bool { return reflect.DeepEqual(set, tools) }) {
		return m.changes | NoSchemas
	}
	return m.changes
}

// learn keeps the changes with which a request was accepted, and returns those that are new.
func (m *Memory) learn(changes Changes, request *extension.Request) Changes {
	m.mu.Lock()
	defer m.mu.Unlock()
	if changes.Has(NoSignatures) {
		if m.refused == nil || len(m.refused) > maxRefusedSignatures {
			m.refused = map[[sha256.Size]byte]bool{}
		}
		Unsigned(request.Messages, func(signature string) bool {
			m.refused[sha256.Sum256([]byte(signature))] = true
			return false
		})
	}
	fresh := changes &^ m.changesFor(request.Tools) &^ NoSignatures
	if fresh.Has(NoSchemas) {
		m.toolSets = append(m.toolSets[max(0, len(m.toolSets)+1-maxRefusedToolSets):], request.Tools)
	}
	m.changes |= fresh &^ NoSchemas
	return fresh
}

// WithoutRefused returns history without the signatures that the server has refused.
func (m *Memory) WithoutRefused(history []extension.Message) []extension.Message {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.refused) == 0 {
		return history
	}
	return Unsigned(history, func(signature string) bool { return m.refused[sha256.Sum256([]byte(signature))] })
}

// Unsigned returns history without the signatures for which drop is true.
// It copies what it changes.
func Unsigned(history []extension.Message, drop func(signature string) bool) []extension.Message {
	dropCall := func(call extension.ToolCall) bool { return call.ThoughtSignature != "" && drop(call.ThoughtSignature) }
	var out []extension.Message
	for i := range history {
		m := &history[i]
		own, calls := m.ReasoningSignature != "" && drop(m.ReasoningSignature), slices.ContainsFunc(m.ToolCalls, dropCall)
		if !own && !calls {
			continue
		}
		if out == nil {
			out = slices.Clone(history)
		}
		if own {
			out[i].ReasoningSignature = ""
		}
		out[i].ToolCalls = slices.Clone(m.ToolCalls)
		for j, call := range m.ToolCalls {
			if dropCall(call) {
				out[i].ToolCalls[j].ThoughtSignature = ""
			}
		}
	}
	if out == nil {
		return history
	}
	return out
}
