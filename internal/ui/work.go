package ui

import "time"

// TodoStatus is how far an item of the to-do list has come.
type TodoStatus string

// The values of [TodoStatus].
const (
	TodoPending    TodoStatus = "pending"
	TodoInProgress TodoStatus = "in_progress"
	TodoCompleted  TodoStatus = "completed"
)

// Todo is an item of the model's to-do list.
type Todo struct {
	Content string
	Status  TodoStatus
}

// Box is the item's status as a check box.
func (t Todo) Box() string {
	switch t.Status {
	case TodoCompleted:
		return "[x]"
	case TodoInProgress:
		return "[>]"
	}
	return "[ ]"
}

// Job is a command that runs in the background.
type Job struct {
	ID, ConversationID, Command string
	Started                     time.Time
}
