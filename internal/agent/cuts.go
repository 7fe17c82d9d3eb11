package agent

import (
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// A cut is one way to show the model less of the whole history.
type cut struct {
	what string // is left out, in words for the user
	make func()
}

// cuts lists the ways, the mildest first. why ends the sentence "the request was ...".
func (d *dialogue) cuts(why string, tooLong bool) []cut {
	cuts := []cut{{"the latest tool results", func() { d.dropResults(why, false) }}}
	if !tooLong { // All that came before it was once accepted.
		cuts = append(cuts, cut{"the latest exchange before this prompt", d.dropLatestExchange})
	}
	withResults := func(drop func()) func() {
		return func() {
			d.dropResults(why, true)
			drop()
		}
	}
	return append(cuts,
		cut{"any tool result", withResults(func() {})},
		cut{"the older half of the messages, nor any tool result", withResults(d.dropOlderHalf)},
		cut{"all earlier messages and tool results", withResults(func() { d.restartFrom(d.rulesHead()) })},
		cut{"the project's rules, nor any earlier message or tool result", withResults(func() { d.restartFrom(nil) })})
}

const droppedLead = "error: the call was made, but its result was dropped, as the request that held it was "

// dropResults empties the tool results of the latest step that has any, or of all steps.
func (d *dialogue) dropResults(why string, all bool) {
	messages, dropped := slices.Clone(d.messages), false
	for i, m := range slices.Backward(messages) {
		if m.Role == extension.RoleTool && !strings.HasPrefix(m.Content, droppedLead) {
			messages[i].Content, dropped = droppedLead+why, true
		} else if m.Role != extension.RoleTool && dropped && !all {
			break
		}
	}
	d.replaceHistory(messages, d.start)
}

// dropLatestExchange cuts from the last user message that was answered up to the prompt.
func (d *dialogue) dropLatestExchange() {
	answered := false
	for i, m := range slices.Backward(d.messages[:d.start]) {
		answered = answered || m.Role == extension.RoleAssistant
		if answered && m.Role == extension.RoleUser {
			rules := slices.DeleteFunc(slices.Clone(d.messages[i:d.start]), func(m extension.Message) bool { return !d.isRules(m) })
			d.replaceHistory(slices.Concat(d.messages[:i], rules, d.messages[d.start:]), i+len(rules))
			return
		}
	}
}

// dropOlderHalf cuts before a prompt, so that no call loses its result.
func (d *dialogue) dropOlderHalf() {
	for i := max(d.start/2, 1); i < d.start; i++ {
		if d.messages[i].Role == extension.RoleUser && d.messages[i-1].Role != extension.RoleUser {
			head := d.rulesHead()
			kept := slices.DeleteFunc(slices.Clone(d.messages[i:d.start]), d.isRules)
			d.replaceHistory(slices.Concat(head, kept, d.messages[d.start:]), len(head)+len(kept))
			return
		}
	}
}

// restoreHistory takes back a cut. whole is a copy of d from before it.
func (d *dialogue) restoreHistory(whole *dialogue) {
	d.messages, d.added, d.start, d.tokens, d.unsent, d.compacted = whole.messages, whole.added, whole.start, whole.tokens, whole.unsent, whole.compacted
}
