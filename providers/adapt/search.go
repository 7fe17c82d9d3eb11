package adapt

import (
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/lazy"
)

const (
	// MaxSteps is how often one call may be changed and sent again.
	MaxSteps = 8
	// lastToolStep is the last that may leave out single tools. The rest are for doing without any.
	lastToolStep = MaxSteps - 3
)

// Refusal is what a server said of a request.
type Refusal struct {
	Words   string // its message and labels, less the model's name
	Quote   string // how to show it to the user
	Fault   bool   // it came as a fault of the server's own
	TooLong bool   // it spoke of the model's window
}

// Search looks, within one call, for a request that the server accepts.
type Search struct {
	// These are for the next request.
	Changes Changes
	Tools   []extension.ToolSchema

	memory  *Memory
	reasons bool // the call may use reasoning
	steps   []step
}

type step struct {
	rule    int
	refusal Refusal
	before  Changes
	leftOut []extension.ToolSchema
}

// Begin starts from what has been learned. reasons says whether the call may use reasoning.
func (m *Memory) Begin(tools []extension.ToolSchema, reasons bool) *Search {
	return &Search{Tools: m.Taken(tools), Changes: m.For(tools), memory: m, reasons: reasons}
}

// requestID matches what makes two copies of one refusal differ.
var requestID = lazy.Regexp(`[\w-]*\d[\w-]{15,}`)

// Next picks the changes that answer a refusal, and reports whether there are any.
// isNew reports whether some changes and tools give a request that has not been sent yet.
func (s *Search) Next(refusal Refusal, isNew func(Changes, []extension.ToolSchema) bool) bool {
	if len(s.steps) == MaxSteps {
		return false
	}
	whole := refusal // A tool's name may look like a request's id.
	whole.Words = strings.ToLower(refusal.Words)
	refusal.Words = requestID().ReplaceAllString(whole.Words, "")
	base := s.Changes
	if n := len(s.steps); n > 0 && s.steps[n-1].refusal.Words == refusal.Words {
		base = s.steps[n-1].before // The last change did not help, so it is taken back.
	}
	for i, r := range rules() {
		if r.blames {
			if s.leaveOut(i, whole, isNew) {
				return true
			}
			continue
		}
		tried := slices.ContainsFunc(s.steps, func(earlier step) bool { return earlier.rule == i })
		if tried || s.Changes&r.replaces != r.replaces || r.guess && s.memory.tookOff.Load() || !r.answers(refusal) {
			continue
		}
		next := (base | r.change) &^ r.replaces
		if next != base && isNew(next, s.Tools) {
			s.steps, s.Changes = append(s.steps, step{rule: i, refusal: refusal, before: base}), next
			return true
		}
	}
	return false
}

// leaveOut takes away the tools that a rule finds at fault, unless that is all of them.
// A server may name only one at a time, so the rule can be used again.
func (s *Search) leaveOut(rule int, refusal Refusal, isNew func(Changes, []extension.ToolSchema) bool) bool {
	r := rules()[rule]
	if len(s.steps) >= lastToolStep || !r.answers(refusal) {
		return false
	}
	blamed := r.blamed(refusal.Words, s.Tools)
	rest := without(s.Tools, blamed)
	if len(rest) == 0 || !isNew(s.Changes, rest) {
		return false
	}
	s.steps, s.Tools = append(s.steps, step{rule, refusal, s.Changes, blamed}), rest
	return true
}

// Accepted remembers the changes, now that the server has begun to answer request.
// It returns what the model has lost by those that are new, each as the rest of a
// sentence that starts with its name.
func (s *Search) Accepted(request *extension.Request) (losses []string) {
	if !s.reasons {
		s.memory.tookOff.Store(true)
	}
	if len(s.steps) == 0 {
		return nil
	}
	fresh := s.memory.learn(s.Changes, request)
	for _, taken := range slices.Backward(s.steps) {
		// An answer to a request with no tools does not show that these were the ones at fault.
		if !s.Changes.Has(NoTools | NoSchemas) {
			if lost := s.memory.refuse(taken.leftOut); len(lost) > 0 {
				losses = append(losses, lossOf(lost)+". "+taken.refusal.Quote)
			}
		}
		if r := rules()[taken.rule]; fresh.Has(r.change) && r.loss != "" {
			losses, fresh = append(losses, r.loss+". "+taken.refusal.Quote), fresh&^r.change
		}
	}
	return losses
}
