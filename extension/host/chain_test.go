package host

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

// ending is all that can be seen of one firing.
type ending struct {
	asked                   string // each sidecar, with the name that it saw
	name                    string
	blocker, verdict, judge string
	failed                  bool
}

// referenceChain is what the protocol says should happen. order is sorted, and
// owner may be nil.
func referenceChain(order []*puppet.Puppet, owner *puppet.Puppet, moves map[string]string) (e ending) {
	e.name = "tool"
	ask := func(p *puppet.Puppet, asOwner bool) (stop bool) {
		e.asked += p.Name + "(" + e.name + ")"
		switch move := moves[p.Name]; {
		case move == "continue":
		case move == "replace":
			e.name += "+" + p.Name
		case move == "block":
			e.blocker = p.Name
		case (move == "allow" || move == "deny") && !asOwner:
			e.verdict, e.judge = move, p.Name
		default:
			e.failed = p.Required || p == owner
		}
		return e.failed || e.blocker != ""
	}
	for _, p := range order {
		if ask(p, false) {
			return e
		}
		if e.verdict != "" {
			break
		}
	}
	if owner != nil {
		ask(owner, true)
	}
	return e
}

// referee answers for every puppet, with the moves of the round.
type referee struct {
	mu    sync.Mutex
	moves map[string]string
	asked string
}

func (r *referee) handler(name string) puppet.Handler {
	return func(c *puppet.Call) any {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.asked += name + "(" + c.Get("name") + ")"
		switch move := r.moves[name]; move {
		case "replace":
			return puppet.Patch(puppet.Object{"name": c.Get("name") + "+" + name})(c)
		case "invalid":
			return puppet.Patch(puppet.Object{"name": "spoilt", "hostDecision": "maybe"})(c)
		case "error":
			return puppet.Fail("broken")(c)
		default:
			return puppet.Object{"decision": move}
		}
	}
}

func (r *referee) play(t *testing.T, g *Generation, moves map[string]string) ending {
	r.mu.Lock()
	r.moves, r.asked = moves, ""
	r.mu.Unlock()
	payload := extension.PermissionPayload{Name: "tool", HostDecision: "deny"}
	outcome, err := PermissionDecision.Fire(t.Context(), g, &payload)
	r.mu.Lock()
	defer r.mu.Unlock()
	e := ending{asked: r.asked, name: payload.Name, verdict: string(outcome.Verdict), judge: outcome.Judge}
	if blocked, ok := errors.AsType[*Blocked](err); ok {
		e.blocker = blocked.Plugin
	} else {
		e.failed = err != nil
	}
	return e
}

func TestTheChainAgreesWithAReferenceModel(t *testing.T) {
	deck := strings.Fields("continue continue replace replace replace replace block allow deny invalid error ask")
	for seed := range uint64(8) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random, judge := rand.New(rand.NewPCG(seed, 1)), &referee{}
			var puppets []*puppet.Puppet
			for _, i := range random.Perm(4) {
				p := newPuppet(t, string(rune('a'+i)))
				p.Priority, p.Required = random.IntN(3)-1, random.IntN(3) == 0
				puppets = append(puppets, p.On(extension.PointPermissionDecision, judge.handler(p.Name)))
			}
			var owner *puppet.Puppet
			if seed%2 == 1 {
				owner = puppets[0].Own(extension.SlotPermission)
			}
			g := hostOf(t, puppets...)
			slices.SortFunc(puppets, func(a, b *puppet.Puppet) int {
				return cmp.Or(cmp.Compare(a.Priority, b.Priority), cmp.Compare(a.Name, b.Name))
			})
			for range 60 {
				moves := map[string]string{}
				for _, p := range puppets {
					moves[p.Name] = deck[random.IntN(len(deck))]
				}
				if got, want := judge.play(t, g, moves), referenceChain(puppets, owner, moves); got != want {
					t.Fatalf("moves %v:\n got %+v\nwant %+v", moves, got, want)
				}
			}
		})
	}
}
