package wire

// QuickFixArgs names the fix of a plugin's diagnostic. A code action carries it.
type QuickFixArgs struct {
	FixID string `json:"fixId"`
}

// QuickFixResult is empty if the fix was applied at once.
type QuickFixResult struct {
	ProposalID string `json:"proposalId,omitzero"` // of a fix that awaits review
}
