// Package adapt learns from a server's refusals which optional parts of a request
// its model does not take. It only leaves out, repeats or rearranges what the guards
// have already passed, and never touches a provider's extra_body.
//
// It is part of reasonix-ls and not for outside use.
package adapt

// Changes is a set of departures from the usual request. A format ignores those
// that mean nothing in it.
type Changes uint32

// The changes.
const (
	NoStreamOptions Changes = 1 << iota
	NoTemperature
	NoResponseFormat
	NoCacheMarks
	OtherLimitName // max_completion_tokens for max_tokens, or the reverse
	LowerLimit     // ask for no more than LowLimit tokens

	NoTools               // offer none, and write earlier calls and results as text
	NoSchemas             // NoTools, but only while the same tools would be offered
	ToolsWithoutReasoning // effort "none" whenever tools are offered

	// How to ask for no reasoning, when the usual way is refused.
	OffBetweenTools // Anthropic's thinking type "between_tools"
	OffAsLowEffort  // the model always reasons, so ask for little
	OffUnsaid       // say nothing

	// How to ask for reasoning.
	OtherThinkingType // Anthropic's budget for "adaptive", or the reverse
	NoThinking
	NoEffort
	NoSummary
	NoEncryptedReasoning

	// What goes back of earlier answers.
	AllReasoning          // reasoning_content on every assistant message
	NoReasoning           // none but what is sealed
	NoSignatures          // of the messages so far; later ones still go back
	PlaceholderSignatures // Gemini's stand-in, on a call that has no signature

	// The form of the history.
	ShortIDs // nine letters or digits, each used once
	AlternatingRoles
	NoSystemRole
	NoNames
	NamedResults // each result has its tool's name
	NoBlankText  // null for the text of a message that has only calls
	OneCallEach  // a message for each call
)

// LowLimit is an output limit, in tokens, for [LowerLimit].
const LowLimit = 4096

// Has reports whether c holds any of some.
func (c Changes) Has(some Changes) bool { return c&some != 0 }
