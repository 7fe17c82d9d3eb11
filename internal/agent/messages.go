package agent

import (
	"slices"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// latestStep returns the index of this turn's latest answer, which its tool results
// follow, or the number of messages if there is none yet.
func (d *dialogue) latestStep() int {
	for i := len(d.messages) - 1; i > d.start; i-- {
		if d.messages[i].Role == extension.RoleAssistant {
			return i
		}
	}
	return len(d.messages)
}

// earlier returns all messages but the rules, the prompt and the latest step.
func (d *dialogue) earlier() []extension.Message {
	return slices.DeleteFunc(slices.Concat(d.messages[:d.start], d.messages[d.start+1:d.latestStep()]), d.isRules)
}

func (d *dialogue) isRules(m extension.Message) bool {
	return m.Role == extension.RoleUser && m.Content == rulesMessage(d.rules).Content
}

// rulesHead returns the message with the rules, if there are any.
func (d *dialogue) rulesHead() []extension.Message {
	if d.rules == "" {
		return nil
	}
	return []extension.Message{rulesMessage(d.rules)}
}

// restartFrom keeps the prompt and the latest step word for word, and puts head in place of the rest.
func (d *dialogue) restartFrom(head []extension.Message) {
	d.replaceHistory(slices.Concat(head, d.messages[d.start:d.start+1], d.messages[d.latestStep():]), len(head))
}

// replaceHistory changes what the model is shown from now on. start is the prompt's index.
func (d *dialogue) replaceHistory(messages []extension.Message, start int) {
	d.messages, d.start, d.compacted, d.tokens, d.unsent = messages, start, true, 0, 0
}
