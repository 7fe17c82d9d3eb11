package tool

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

const (
	maxTodos     = 100
	maxTodoBytes = 400 // shown of one item
)

// TodoWrite returns the tool todo_write.
func TodoWrite() Tool { return reader(todoWriteSchema, Env.writeTodos) }

// TodosEvent returns the event that follows a call which succeeded, if it was one of todo_write.
func TodosEvent(callID, name, arguments string) (ui.Event, bool) {
	if name != todoWriteSchema.Name {
		return ui.Event{}, false
	}
	args, err := fit(todoWriteSchema, []byte(arguments))
	if err != nil {
		return ui.Event{}, false
	}
	todos, err := parseTodos(args.json)
	return ui.Event{Kind: ui.EventTodos, CallID: callID, Todos: todos}, err == nil
}

// writeTodos only checks the list, which lives in the call's arguments.
func (Env) writeTodos(_ context.Context, arguments []byte) (string, error) {
	todos, err := parseTodos(arguments)
	if err != nil {
		return "", err
	}
	total := len(todos)
	left := slices.DeleteFunc(todos, func(t ui.Todo) bool { return t.Status == ui.TodoCompleted })
	return fmt.Sprintf("The user sees the list: %d of %d completed.", total-len(left), total), nil
}

func parseTodos(arguments []byte) (todos []ui.Todo, err error) {
	var args struct {
		Todos []struct {
			Content string        `json:"content"`
			Status  ui.TodoStatus `json:"status"`
		} `json:"todos"`
	}
	switch err := decode(arguments, &args); {
	case err != nil:
		return nil, err
	case args.Todos == nil:
		return nil, errors.New("todos is required; an empty list clears it")
	case len(args.Todos) > maxTodos:
		return nil, fmt.Errorf("the list can have at most %d items", maxTodos)
	}
	for i, item := range args.Todos {
		if strings.TrimSpace(item.Content) == "" {
			return nil, fmt.Errorf("item %d has no content", i+1)
		}
		if !slices.Contains([]ui.TodoStatus{ui.TodoPending, ui.TodoInProgress, ui.TodoCompleted}, item.Status) {
			return nil, fmt.Errorf("the status of item %d must be pending, in_progress or completed, not %.40q", i+1, item.Status)
		}
		todos = append(todos, ui.Todo{Content: display.Line(item.Content, maxTodoBytes), Status: item.Status})
	}
	return todos, nil
}
