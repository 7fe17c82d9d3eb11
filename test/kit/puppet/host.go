package puppet

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"strconv"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/await"
)

// ErrNotAccepted is the host's answer of accepted:false.
var ErrNotAccepted = errors.New("the host did not accept it")

// Notify sends the host a notification.
func (p *Process) Notify(method string, params any) {
	p.send(Object{"method": method, "params": params})
}

// Request calls the host and decodes its answer into result, which may be nil.
// An error from the host is an [*Error].
func (p *Process) Request(method string, params, result any) error {
	answer := make(chan envelope, 1)
	p.mu.Lock()
	p.lastID++
	id := p.lastID
	p.pending[id] = answer
	p.mu.Unlock()
	p.send(Object{"id": id, "method": method, "params": params})
	select {
	case frame := <-answer:
		if frame.Error != nil {
			return frame.Error
		}
		if result == nil {
			return nil
		}
		err := decodeStrictly(frame.Result, result)
		if err != nil {
			p.puppet.violation("result of %s: %v", method, err)
		}
		return err
	case <-p.gone:
		return errors.New("the process ended")
	case <-time.After(await.Limit):
		return errors.New("the host did not answer " + method)
	}
}

// settle drops responses to raw frames, which have ids that Request never gave.
func (p *Process) settle(frame envelope) {
	id, _ := strconv.Atoi(string(frame.ID))
	p.mu.Lock()
	defer p.mu.Unlock()
	if answer := p.pending[id]; answer != nil {
		delete(p.pending, id)
		answer <- frame
	}
}

// Publish shows a surface.
func (p *Process) Publish(id, kind string, payload any) error {
	var result extension.Accepted
	err := p.Request(extension.MethodUIPublish, p.surface(id, kind, payload), &result)
	if err == nil && !result.Accepted {
		return ErrNotAccepted
	}
	return err
}

// Toast publishes a notification.
func (p *Process) Toast(title string) error {
	return p.Publish("toast", extension.SurfaceNotification, extension.Notification{Title: title})
}

// Ask puts a question of a kind, such as "confirm", and waits for the answer.
func (p *Process) Ask(kind string, form extension.Form) (extension.UIRequestResult, error) {
	if form.Fields == nil {
		form.Fields = []extension.FormField{}
	}
	var result extension.UIRequestResult
	err := p.Request(extension.MethodUIRequest, p.surface("question", kind, form), &result)
	return result, err
}

func (p *Process) surface(id, kind string, payload any) Object {
	session := p.Init().Session
	return Object{
		"surfaceId": id, "sessionId": session.SessionID, "generation": session.Generation,
		"kind": kind, "payload": payload,
	}
}

// fetch reads a content ref, and checks each page as Reasonix's SDK does.
func (p *Process) fetch(ref extension.ContentRef) json.RawMessage {
	var content []byte
	for more := true; more; {
		var page extension.ContentReadResult
		params := extension.ContentReadParams{ContentRef: ref.ContentRef, Offset: len(content)}
		if err := p.Request(extension.MethodContentRead, params, &page); err != nil {
			if p.Alive() {
				p.puppet.violation("reading %s: %v", ref.ContentRef, err)
			}
			return nil
		}
		content, more = append(content, page.Data...), page.NextOffset != 0
		if page.ContentRef != ref.ContentRef || page.Offset != params.Offset || page.Encoding != "utf8" ||
			page.TotalBytes != ref.TotalBytes || page.SHA256 != ref.SHA256 || len(page.Data) > 256<<10 ||
			more && (page.NextOffset != len(content) || len(page.Data) == 0) {
			p.puppet.violation("the page of %s at %d is malformed", ref.ContentRef, params.Offset)
			return nil
		}
	}
	if sum := sha256.Sum256(content); len(content) != ref.TotalBytes || hex.EncodeToString(sum[:]) != ref.SHA256 {
		p.puppet.violation("%s does not match its size or digest", ref.ContentRef)
	}
	return content
}
