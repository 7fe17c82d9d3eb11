package edit

import (
	"context"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// selectionLead starts the part of the prompt that quotes the code above it: the
// selection by itself, and the instruction, which may hold diagnostics.
const selectionLead = "\n\nThe selection is "

// maskInstruction takes out of an instruction what the guards hide in the file.
func (sel *selection) maskInstruction(ctx context.Context, g *host.Generation, instruction string) string {
	quoter, err := sel.Quoter(ctx, g, extension.PurposeEdit)
	if err != nil { // The whole file is too large or is withheld, though these lines are not.
		quoter = sel.Nearby()
	}
	return quoter.Quote(instruction)
}

// maskQuotes takes what the later guards hid in the code of prompt out of the
// quotes below it, where they may not have known it.
func maskQuotes(prompt string, final *extension.Request) {
	code, _, _ := strings.Cut(prompt, selectionLead)
	final.Messages = slices.Clone(final.Messages)
	for i, m := range final.Messages {
		if shown, quotes, found := strings.Cut(m.Content, selectionLead); found && shown != code {
			final.Messages[i].Content = shown + selectionLead + workspace.NewQuoter(code, shown).Quote(quotes)
		}
	}
}
