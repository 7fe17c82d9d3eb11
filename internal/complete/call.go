package complete

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/sources"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const (
	maxTokens      = 256
	maxAnswerBytes = 8 << 10
	answerLimit    = 30 * time.Second // a suggestion is of no use after that
	// lingerFor is how long a call goes on with no request and no typing. Editors
	// cancel a request at each key, and send the next a little later.
	lingerFor = 400 * time.Millisecond
	// maxAhead is how many bytes the typing may run ahead of the answer. Past that,
	// they are unlikely to agree, and waiting would only delay the next call.
	maxAhead = 16
)

// call is one request to the model. It outlives the attempt that began it, so
// that those of the next keys can join it.
type call struct {
	anchor
	engine *Engine
	cancel context.CancelFunc

	done     chan struct{} // closed once the two below are set
	text     string
	finished bool // it answered or failed, rather than being dropped

	mu      sync.Mutex
	said    string // the start of the suggestion, with LF endings
	typed   string // since the anchor, with LF endings
	version int32  // of the document that typed is from
	invoked bool
	waiting int
	linger  *time.Timer
}

// join reports whether the call may still answer r. If so, leave must follow.
func (c *call) join(r Request) bool {
	t, ok := c.typingAt(r)
	c.mu.Lock()
	defer c.mu.Unlock()
	if !ok || !c.follow(t, r.Doc.Version) {
		return false
	}
	c.waiting++
	c.invoked = c.invoked || r.Invoked && t.typed == ""
	return true
}

// follow takes note of the typing, and reports whether it agrees with the answer. The caller holds c.mu.
func (c *call) follow(t typing, version int32) bool {
	c.typed, c.version = workspace.LF(t.typed), version
	return c.agrees()
}

func (c *call) agrees() bool {
	return strings.HasPrefix(c.said, c.typed) || strings.HasPrefix(c.typed, c.said) && len(c.typed)-len(c.said) <= maxAhead
}

// heard takes note of more of the answer, and drops the call if the user has typed something else.
func (c *call) heard(said string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.said = said
	if !c.agrees() {
		c.cancel()
	}
}

func (c *call) leave() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.waiting--
	select {
	case <-c.done:
	default:
		c.checkLater()
	}
}

func (c *call) checkLater() {
	if c.linger != nil {
		c.linger.Stop()
	}
	c.linger = time.AfterFunc(lingerFor, c.dropIfUnwanted)
}

// dropIfUnwanted ends a call that no request waits for, unless the user is still typing its answer.
func (c *call) dropIfUnwanted() {
	doc := c.engine.Workspace.Document(c.uri)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.waiting > 0 {
		return
	}
	if doc != nil && doc.Version != c.version {
		t, ok := c.typingIn(doc)
		if ok && c.follow(t, doc.Version) {
			c.checkLater()
			return
		}
	}
	c.cancel()
}

func (c *call) wasInvoked() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.invoked
}

// run gets the suggestion and caches it. Trouble goes to the status, and is shown too if the user asked.
func (c *call) run(ctx context.Context, r Request) {
	e := c.engine
	defer close(c.done)
	defer e.ended(c)
	err := e.WhenReady(ctx, func(g *host.Generation) (err error) {
		cfg, _ := e.Config.Current()
		if !e.wanted(r, cfg) {
			return nil
		}
		if c.text, err = c.ask(ctx, g, cfg.Completion.Model, r); err == nil && ctx.Err() == nil {
			e.cache.add(entry{c.anchor, c.text}, g, cfg)
			e.succeeded()
		}
		return err
	})
	c.finished = ctx.Err() == nil
	if err != nil && c.finished {
		e.failed(err, c.wasInvoked())
	}
}

func (c *call) ask(ctx context.Context, g *host.Generation, model string, r Request) (string, error) {
	e := c.engine
	ctx, cancel := context.WithTimeout(ctx, answerLimit)
	defer cancel()
	ctx, _ = sources.Gather(ctx)
	file, err := e.Workspace.AdmitAs(ctx, r.Doc.URI, r.Doc, workspace.ByUser)
	if err != nil {
		return "", err
	}
	w, err := loadWindow(ctx, g, file, r.Offset)
	if err != nil {
		return "", err
	}
	at := newSite(file.Document, r.Offset)
	result, err := e.Models.Run(ctx, g, inference.Call{
		Purpose: extension.PurposeCompletion, Model: model, URI: string(file.URI),
		Request: extension.Request{Messages: append(e.contextFor(sources.Via(ctx, extension.ViaNeighbour), g, w), w.messages()...), MaxTokens: maxTokens},
		Approve: func(model *inference.Model, final *extension.Request) error {
			at.chat = !model.Fills
			return w.checkLine(final)
		},
		Enough: func(answer string) bool {
			said, whole := at.clean(answer, streaming)
			if !at.chat { // Only a chat model's first words may turn out to be talk or an echo.
				said, _ = at.unwrap(workspace.LF(answer))
			}
			c.heard(said)
			return whole || len(answer) > maxAnswerBytes
		},
	})
	if errors.Is(err, context.DeadlineExceeded) {
		return "", errors.New("the model took more than " + answerLimit.String())
	}
	if err != nil {
		return "", err
	}
	if why := result.WhyEmpty(); why != "" && result.CutOff() {
		return "", errors.New(why)
	}
	end := finished
	if result.CutOff() || len(result.Text) > maxAnswerBytes {
		end = cutOff
	}
	text, _ := at.clean(clipEnd(result.Text, maxAnswerBytes), end)
	if text == "" && c.wasInvoked() {
		e.Presenter.Notify(ui.Info("The model has nothing to add here: " + cmp.Or(result.WhyEmpty(), "it only repeated the text around the cursor, or wrote no code")))
	}
	return workspace.WithEndings(text, file.LineEnding()), nil
}
