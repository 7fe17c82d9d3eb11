package providers

import "fmt"

const (
	maxAnswerBytes = 32 << 20
	maxToolCalls   = 128
)

// CheckAnswer refuses an answer that has grown to more bytes of text, reasoning
// and arguments, or to more tool calls, than one may have.
func CheckAnswer(bytes, toolCalls int) error {
	switch {
	case bytes > maxAnswerBytes:
		return fmt.Errorf("the model's answer is larger than %d MiB", maxAnswerBytes>>20)
	case toolCalls > maxToolCalls:
		return fmt.Errorf("the model's answer has more than %d tool calls", maxToolCalls)
	}
	return nil
}
