package nextedit

import (
	"context"
	"errors"
	"slices"
	"sync"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/internal/nextedit/recent"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const maxFiles = 8 // whose edits are kept; the one that was changed longest ago gives way

// history is what is remembered of the documents that the user changed last.
type history struct {
	mu    sync.Mutex
	clock uint64
	files []*tracked // the latest last

	askedIn    uri.URI // by the latest request
	endRequest context.CancelFunc
}

type tracked struct {
	recent.File
	doc       *workspace.Document // the newest, which File describes
	judgedBy  *config.Config      // the settings that excluded is for
	excluded  bool
	predicted prediction // for doc
	judged    *judged
}

// snapshot is a document at one moment, with what led to it.
type snapshot struct {
	doc       *workspace.Document
	edits     []recent.Edit
	rejected  []workspace.Change
	predicted prediction
	judged    *judged
}

// Changed takes in a change that the editor made to a document. It is called in
// the order of the changes.
func (e *Engine) Changed(before, after *workspace.Document) {
	cfg, _ := e.Config.Current()
	h := &e.history
	h.mu.Lock()
	defer h.mu.Unlock()
	t := h.touch(before)
	if t.judgedBy != cfg {
		t.judgedBy, t.excluded = cfg, e.Workspace.IsExcluded(after.URI)
	}
	t.doc, t.predicted = after, prediction{}
	h.outdate(after.URI)
	if t.excluded || before.OutOfSync || !cfg.NextEdit.Repeat && cfg.NextEdit.Trigger == config.TriggerOff {
		t.File, t.judged = recent.File{}, &judged{}
		return
	}
	h.clock++
	t.Changed(before.Text, after.Text, after.ChangesSince(before), h.clock)
}

// touch makes doc the latest, and starts afresh if its history is not known.
func (h *history) touch(doc *workspace.Document) *tracked {
	t := h.find(doc.URI)
	if t == nil || t.doc != doc {
		t = &tracked{doc: doc, judged: &judged{}}
	}
	if len(h.files) == 0 || h.files[len(h.files)-1] != t {
		h.remove(doc.URI)
		h.files = append(slices.Delete(h.files, 0, max(0, len(h.files)+1-maxFiles)), t)
	}
	return t
}

func (h *history) find(u uri.URI) *tracked {
	for _, t := range slices.Backward(h.files) {
		if t.doc.URI == u {
			return t
		}
	}
	return nil
}

func (h *history) remove(u uri.URI) {
	h.files = slices.DeleteFunc(h.files, func(t *tracked) bool { return t.doc.URI == u })
}

// Forget drops all that is remembered of a document.
func (e *Engine) Forget(u uri.URI) {
	e.history.mu.Lock()
	defer e.history.mu.Unlock()
	e.history.remove(u)
	e.history.outdate(u)
	e.repeats.Forget()
}

// check reports why no model may see a document, and then forgets its edits.
func (e *Engine) check(ctx context.Context, u uri.URI) error {
	err := e.Workspace.Check(ctx, u, workspace.ByUser)
	if _, withheld := errors.AsType[*workspace.Withheld](err); withheld {
		e.history.mu.Lock()
		defer e.history.mu.Unlock()
		e.history.remove(u)
		e.repeats.Forget()
		return nothing(err.Error())
	}
	return err
}

// supersede ends the latest request, and returns the context of a new one.
func (h *history) supersede(in uri.URI) (wanted context.Context) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.outdate(h.askedIn)
	h.askedIn = in
	wanted, h.endRequest = context.WithCancel(context.Background())
	return wanted
}

// outdate ends the latest request if it is about that document.
func (h *history) outdate(u uri.URI) {
	if h.askedIn == u && h.endRequest != nil {
		h.endRequest()
	}
}

// remember keeps a model's answer for as long as doc is unchanged.
func (h *history) remember(doc *workspace.Document, p prediction) {
	h.update(doc.URI, func(t *tracked) {
		if t.doc == doc {
			t.predicted = p
		}
	})
}

// Reject withdraws the last offer in a document for good.
func (e *Engine) Reject(u uri.URI) { e.history.update(u, (*tracked).Reject) }

// Accepted keeps what the user types next apart from the offer that they took.
func (e *Engine) Accepted(u uri.URI) {
	e.history.update(u, func(t *tracked) { t.Accepted(t.doc.Text) })
}

func (h *history) update(u uri.URI, change func(*tracked)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if t := h.find(u); t != nil {
		change(t)
	}
}

// offer notes c as the last offer in doc, unless that has been changed or closed since.
func (e *Engine) offer(doc *workspace.Document, c workspace.Change) {
	e.history.mu.Lock()
	defer e.history.mu.Unlock()
	if e.Workspace.Document(doc.URI) == doc {
		e.history.touch(doc).Offer(c)
	}
}

// snapshots returns that of doc, and those of the other documents that have edits.
func (h *history) snapshots(doc *workspace.Document) (here snapshot, others []snapshot) {
	h.mu.Lock()
	defer h.mu.Unlock()
	here.doc = doc
	for _, t := range h.files {
		s := snapshot{t.doc, t.Edits(t.doc.Text), t.Rejected(), t.predicted, t.judged}
		if t.doc == doc {
			here = s
		} else if t.doc.URI != doc.URI && len(s.edits) > 0 {
			others = append(others, s)
		}
	}
	return here, others
}
