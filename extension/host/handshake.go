package host

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
)

const handshakeLimit = 30 * time.Second

// refusal is a failure that starting the process again would not cure.
type refusal struct{ error }

func (e refusal) Unwrap() error { return e.error }

func (r *run) handshake() (offer, error) {
	params, err := jsonx.Marshal(initializeParams(r.plugin, r.session))
	if err != nil {
		return offer{}, refusal{err}
	}
	raw, err := r.callRaw(r.sidecar.ctx, handshakeLimit, extension.MethodInitialize, params)
	if _, crashed := errors.AsType[lostError](err); crashed {
		return offer{}, err
	}
	if err != nil {
		return offer{}, refusal{fmt.Errorf("the handshake (protocol %d) failed: %w", r.plugin.Runtime.Protocol, err)}
	}
	o, err := r.accept(raw)
	if err != nil {
		return offer{}, refusal{err}
	}
	if err := r.gen.claim(r.sidecar, o.slots); err != nil {
		r.update(func(n *state) { n.required = true })
		return offer{}, refusal{err}
	}
	r.handshaken.Store(true)
	r.notify(extension.MethodInitialized, []byte("{}"))
	return o, nil
}

func initializeParams(p *plugin.Plugin, session extension.Session) extension.InitializeParams {
	rt := p.Runtime
	major := strconv.Itoa(rt.Protocol)
	params := extension.InitializeParams{
		ProtocolVersion: major,
		ProtocolID:      "reasonix.extension.v" + major,
		Manifest:        extension.Manifest{Intercepts: rt.Intercepts, Replaces: rt.Replaces, Capabilities: rt.Capabilities},
		Session:         session,
		Capabilities:    extension.HostCapabilities{ContentRefs: true, UIHost: "desktop", ProtocolVersion: major},
	}
	for _, tool := range rt.Tools {
		params.Manifest.Tools = append(params.Manifest.Tools, tool.Name)
	}
	if rt.Protocol < 2 {
		return params // Reasonix's SDK refuses members that its version lacks.
	}
	params.DependencySchemaVersion, params.Capabilities.DependencySchemaVersion = 1, 1
	params.Manifest.Provides, params.Manifest.Requires = p.Provides, p.Requires
	for _, provision := range p.Provides {
		switch strings.ToLower(provision.Kind) {
		case "provider":
			params.Manifest.Providers = append(params.Manifest.Providers, provision.Namespace+"/"+provision.ID)
		case "uiaction":
			params.Manifest.UIActions = append(params.Manifest.UIActions, provision.ID)
		}
	}
	return params
}

// accept checks the answer to the handshake, its version first.
func (r *run) accept(raw []byte) (offer, error) {
	var head struct {
		ProtocolVersion string `json:"protocolVersion"`
	}
	if err := jsonx.Unmarshal(raw, &head); err != nil {
		return offer{}, fmt.Errorf("its answer to the handshake is malformed: %w", err)
	}
	major, minor, ok := parseVersion(head.ProtocolVersion)
	if want := r.plugin.Runtime.Protocol; !ok || major != want {
		return offer{}, fmt.Errorf("unsupported version: it speaks protocol %q, and its manifest selects protocol \"%d\"",
			display.Clip(head.ProtocolVersion, 40), want)
	}
	r.laterMinor.Store(minor > 0)
	var d extension.Declaration
	if err := r.decode(raw, &d); err != nil {
		return offer{}, fmt.Errorf("its answer to the handshake is malformed: %w", err)
	}
	if minor > 0 {
		d.Subscriptions = slices.DeleteFunc(d.Subscriptions, func(point string) bool {
			unknown := !extension.IsHookPoint(point) && !extension.IsEditorPoint(point)
			if unknown {
				r.log.Info("ignoring an unknown subscription from a later minor version", zap.String("point", point))
			}
			return unknown
		})
	}
	return r.register(d)
}

// parseVersion reads "1", "1.0" or "1.4.2".
func parseVersion(version string) (major, minor int, ok bool) {
	var numbers [3]int
	for i, part := range strings.SplitN(version, ".", len(numbers)) {
		n, err := strconv.ParseUint(part, 10, 31)
		if err != nil {
			return 0, 0, false
		}
		numbers[i] = int(n)
	}
	return numbers[0], numbers[1], true
}
