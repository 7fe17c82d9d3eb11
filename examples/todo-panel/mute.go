package main

import (
	"sync"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// mute decides which notifications the user is spared.
type mute struct {
	mu       sync.Mutex
	on       bool
	expected string // the plugin whose action the user ran last, until it answers
}

// toggle switches muting and returns the new state.
func (m *mute) toggle() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.on, m.expected = !m.on, ""
	return m.on
}

func (m *mute) active() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.on
}

// expect lets the next notification of plugin through: the user asked for it.
func (m *mute) expect(plugin string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.expected = plugin
}

// hides never hides a warning, an error, or a message of the server's own.
func (m *mute) hides(n extension.UINotifyPayload) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if n.Plugin == m.expected {
		m.expected = ""
		return false
	}
	return m.on && n.Plugin != "" && (n.Severity == "" || n.Severity == extension.SeverityInfo)
}
