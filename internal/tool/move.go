package tool

import (
	"context"
	"errors"
	"fmt"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/review"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// maxJudgedBytes is how much of a file the guards see before it is moved or deleted.
const maxJudgedBytes = 1 << 20

var (
	moveFileSchema = extension.ToolSchema{
		Name:        "move_file",
		Description: "Move or rename one file. The destination must not exist; its folders are made. The user may reject the change.",
		Parameters:  []byte(`{"type":"object","properties":{"source_path":{"type":"string"},"destination_path":{"type":"string"}},"required":["source_path","destination_path"]}`),
	}
	deleteFileSchema = extension.ToolSchema{
		Name:        "delete_file",
		Description: "Delete one file. Unlike rm, the user can undo it. The user may reject the change.",
		Parameters:  []byte(`{"type":"object","properties":{"path":{"type":"string"}},"required":["path"]}`),
	}
)

// MoveFile returns the tool move_file.
func MoveFile() Tool { return planner{Spec{Schema: moveFileSchema, Effect: Writes}, Env.planMoveFile} }

// DeleteFile returns the tool delete_file.
func DeleteFile() Tool {
	return planner{Spec{Schema: deleteFileSchema, Effect: Writes}, Env.planDeleteFile}
}

func (e Env) planMoveFile(ctx context.Context, arguments []byte) (Plan, error) {
	var args struct {
		Source      string `json:"source_path"`
		Destination string `json:"destination_path"`
	}
	if err := decode(arguments, &args); err != nil {
		return Plan{}, err
	}
	if args.Source == "" || args.Destination == "" {
		return Plan{}, errors.New("source_path and destination_path are required")
	}
	from, err := e.Resolve(args.Source)
	if err != nil {
		return Plan{}, err
	}
	to, err := e.Resolve(args.Destination)
	if err != nil {
		return Plan{}, err
	}
	p, err := e.Draft.Move(ctx, moveFileSchema.Name, from, to)
	if err != nil {
		return Plan{}, err
	}
	if err := e.checkGuardsFollow(ctx, p); err != nil {
		return Plan{}, err
	}
	e.Seen.PlanMove(p.From, p.File)
	return Plan{Paths: []string{workspace.PathOf(from), workspace.PathOf(to)}, Change: p,
		Run: func(ctx context.Context, applied review.Applied) (string, error) {
			return "Moved " + p.From.Name + " to " + p.File.Name + "." + e.outcome(ctx, applied, applied.Result != nil), nil
		}}, nil
}

// checkGuardsFollow refuses a move that would take a file out from under a guard or a rule that goes by its name.
func (e Env) checkGuardsFollow(ctx context.Context, p *review.Proposal) error {
	if e.unreadable(p.From.URI) && !e.unreadable(p.File.URI) {
		return fmt.Errorf("the user's permissions restrict reading %s, and would not under the new name, so the file is not moved", p.From.Name)
	}
	before, err := e.judge(ctx, p.From)
	if err != nil {
		return err
	}
	after, err := e.judge(ctx, p.File)
	if err != nil {
		return err
	}
	if before.Shown != before.Original && after.Shown != before.Shown {
		return fmt.Errorf("a plugin hides some of %s that it would not hide under the new name, so the file is not moved", p.From.Name)
	}
	return nil
}

// judge shows the guards a file that no model is about to see, so that they may withhold it.
func (e Env) judge(ctx context.Context, file *workspace.File) (*workspace.Excerpt, error) {
	span := file.All()
	if file.Len() > maxJudgedBytes {
		span.End = file.LineAt(maxJudgedBytes)
	}
	return file.Load(ctx, e.Gen, extension.PurposeTool, span)
}

func (e Env) planDeleteFile(ctx context.Context, arguments []byte) (Plan, error) {
	var args struct {
		Path string `json:"path"`
	}
	if err := decode(arguments, &args); err != nil {
		return Plan{}, err
	}
	u, err := e.Resolve(args.Path)
	if err != nil {
		return Plan{}, err
	}
	p, err := e.Draft.Delete(ctx, deleteFileSchema.Name, u)
	if err != nil {
		return Plan{}, err
	}
	if _, err := e.judge(ctx, p.File); err != nil {
		return Plan{}, err
	}
	e.Seen.Gone(p.File)
	return Plan{Paths: []string{workspace.PathOf(u)}, Change: p, Run: func(context.Context, review.Applied) (string, error) {
		return "Deleted " + p.File.Name + ".", nil
	}}, nil
}
