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

// earlier returns all messages but the rules, this turn's prompts and the latest step.
func (d *dialogue) earlier() []extension.Message {
	_, steps := d.promptsAndSteps()
	return slices.DeleteFunc(slices.Concat(d.messages[:d.start], steps), d.isRules)
}

// promptsAndSteps parts this turn's messages before its latest step into the user's prompts and the others.
func (d *dialogue) promptsAndSteps() (prompts, steps []extension.Message) {
	for i, m := range d.messages[d.start:d.latestStep()] {
		if i == 0 || m.Role == extension.RoleUser && slices.Contains(d.steering, m.Content) {
			prompts = append(prompts, m)
		} else {
			steps = append(steps, m)
		}
	}
	return prompts, steps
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

// restartFrom keeps this turn's prompts and the latest step word for word, and puts head in place of the rest.
func (d *dialogue) restartFrom(head []extension.Message) {
	prompts, _ := d.promptsAndSteps()
	d.replaceHistory(slices.Concat(head, prompts, d.messages[d.latestStep():]), len(head))
}

// replaceHistory changes what the model is shown from now on. start is the prompt's index.
func (d *dialogue) replaceHistory(messages []extension.Message, start int) {
	d.messages, d.start, d.compacted, d.tokens, d.unsent = messages, start, true, 0, 0
}
