package wire

// PermissionsAction is what the permissions command does.
type PermissionsAction string

// The values of [PermissionsAction].
const (
	PermissionsList   PermissionsAction = "list"
	PermissionsForget PermissionsAction = "forget"
)

// PermissionsArgs works on the rules from Always allow. Without do, the user is asked which to forget.
type PermissionsArgs struct {
	Do   PermissionsAction `json:"do,omitzero"`
	Rule string            `json:"rule,omitzero"` // to forget
}

// PermissionsResult lists the rules of the workspace's folders, oldest first.
type PermissionsResult struct {
	Rules    []Rule    `json:"rules"`
	Consents []Consent `json:"consents,omitempty"`
}

// Consent is a remembered answer to whether a server or a plugin may run something.
type Consent struct {
	Subject string `json:"subject"`       // forgets it, when given as rule
	Root    string `json:"root,omitzero"` // the folder's path, if it holds only there
	Allowed bool   `json:"allowed"`
}

// Rule is one that Always allow remembered.
type Rule struct {
	Root string `json:"root"` // the folder's path
	Rule string `json:"rule"`
}
