package bridge

// The messages that only a client with capabilities.experimental.reasonix gets.
const (
	methodTurn      = "reasonix/turn"
	methodSurface   = "reasonix/surface"
	methodStatus    = "reasonix/status"
	methodProposal  = "reasonix/proposal"
	methodQuestion  = "reasonix/question"
	methodWithdrawn = "reasonix/withdrawn"
	methodSuggest   = "reasonix/suggest"
)
