package connect

import (
	"context"

	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
)

// forgetKey ends the first step's list while a key is saved.
const forgetKey = "Forget a saved key"

// forget deletes the saved key that the user picks, and connects nothing.
func (f *flow) forget(ctx context.Context, saved []config.SavedKey) error {
	var labels []string
	for _, key := range saved {
		labels = append(labels, display.Line(key.Provider+" at "+key.Address, display.MaxMessage))
	}
	i, err := f.Dialog.Pick(ctx, forgetKey, "It is deleted from the data folder, for every editor.", labels...)
	if err != nil {
		return err
	}
	f.forgotten = labels[i]
	return f.Keys.Delete(saved[i])
}
