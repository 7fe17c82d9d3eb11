package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/agent/history"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/tool"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// maxSubagents is how many one turn may start. None of them can start another.
const maxSubagents = 32

// delegate gives a task to an agent, or to a skill that runs as one. It works within
// this turn, so it has the turn's guards, permissions, journal, usage and sources.
// by is the model's call that asks for it, or nil if the user does.
func (d *dialogue) delegate(ctx context.Context, agent plugin.Template, task string, by *call) (string, error) {
	if d.subagents == maxSubagents {
		return "", fmt.Errorf("a turn may start at most %d agents; do the rest yourself", maxSubagents)
	}
	d.subagents++
	model := d.modelFor(agent) // A skill keeps its own, so that a project's can't choose one by naming an agent.
	agent = d.runnerOf(ctx, agent)
	sub := &dialogue{turn: d.turn, user: d.user, system: d.system, rules: d.rules, model: model,
		tools: d.toolsFor(ctx, &agent, model), sessionID: history.NewID(), agentName: agent.Name, quiet: by != nil, taskFromText: d.callsFromText}
	if by != nil {
		sub.user = subagentUser{d.user, by.ID, agent.Name}
		defer d.seen.SetAside()()
	}
	if prompt := agent.SystemPrompt(); prompt != "" {
		sub.system = prompt + "\n\n" + d.describeEnvironment()
	}
	if sub.rules != "" {
		sub.add(rulesMessage(sub.rules))
	}
	sub.addSkills(ctx, agent)
	defer func() { d.asked, d.worked = d.asked || sub.asked, d.worked || sub.worked }()
	report, err := sub.answer(ctx, task)
	if err != nil {
		d.unreported = append(d.unreported, sub.changed...)
	}
	return report, err
}

// addUnreported tells the model of the changes that no agent's answer names. A stop must not hide them.
func (d *dialogue) addUnreported(ctx context.Context) {
	if len(d.unreported) == 0 {
		return
	}
	names := display.Line(strings.Join(slices.Compact(slices.Sorted(slices.Values(d.unreported))), ", "), 8<<10)
	d.unreported = nil
	note := extension.InputPayload{Text: "An agent ended without an answer after it had changed: " + names + ". Read those files before you rely on them."}
	if _, err := host.InputReceive.Fire(context.WithoutCancel(ctx), d.gen, &note); err != nil {
		d.user.Warn("The model is not told which files an agent changed: " + err.Error())
		return
	}
	d.add(userMessage(note.Text))
}

// runnerOf returns the agent that a skill names, within the skill's own limits, or else the skill.
func (t *turn) runnerOf(ctx context.Context, skill plugin.Template) plugin.Template {
	if skill.Agent == "" || skill.Kind == plugin.KindAgent {
		return skill
	}
	_, agents := t.offers(ctx)
	found, err := tool.FindAgent(agents, ownFirst(agents, skill, skill.Agent))
	if err != nil { // It may be one of Claude Code's that must change nothing, such as Plan.
		t.warnOnce("Skills and commands", []string{fmt.Sprintf("%s may only read, since there is no agent %.80q to run it", skill.Name, skill.Agent)})
		skill.ReadOnly = true
		return skill
	}
	return found.Within(skill)
}

// ownFirst puts its plugin before a name that stands in a plugin's file, if that plugin has one of the name.
func ownFirst(offers tool.Catalog, in plugin.Template, name string) string {
	for _, o := range offers {
		if in.PackageDir != "" && o.PackageDir == in.PackageDir && o.Name == name {
			return o.Owner + ":" + name
		}
	}
	return name
}

// addSkills gives a sub-agent the text of the skills that its file lists.
func (d *dialogue) addSkills(ctx context.Context, agent plugin.Template) {
	skills, _ := d.offers(ctx)
	for _, name := range agent.Skills {
		if skill, err := skills.Find("skill", ownFirst(skills, agent, name)); err == nil {
			d.add(userMessage(skill.Expand("")))
		} else {
			d.warnOnce("Skills and commands", []string{fmt.Sprintf("%s runs without the skill %.80q, which no model is offered", agent.Name, name)})
		}
	}
}

// modelFor takes a name in Claude Code's format only if the user has such a model,
// since it is usually one of that program's aliases.
func (d *dialogue) modelFor(agent plugin.Template) string {
	if agent.Claude && agent.Model != "" {
		if _, err := d.Models.Model(d.gen, agent.Model); err != nil {
			return d.model
		}
	}
	return cmp.Or(agent.Model, d.model)
}

// showRemark shows what a sub-agent says between its tool calls, as output of the call that started it.
func (d *dialogue) showRemark(text string) {
	if sub, ok := d.user.(subagentUser); ok && strings.TrimSpace(text) != "" {
		sub.User.Show(ui.Event{Kind: ui.EventToolOutput, CallID: sub.callID, Text: display.Clip(strings.TrimSpace(text), maxShownBytes) + "\n"})
	}
}

// subagentUser shows a sub-agent's calls under its name, and under ids that no
// call of the conversation has: some servers number each answer's calls from 0.
type subagentUser struct {
	User
	callID, name string
}

func (u subagentUser) Show(e ui.Event) {
	if e.CallID != "" {
		e.CallID = u.callID + "/" + e.CallID
	}
	if e.Kind == ui.EventTool {
		e.Subject = display.Join(" ", e.Subject, "("+display.Line(u.name, display.MaxTitle)+")")
	}
	u.User.Show(e)
}

func (u subagentUser) Approve(ctx context.Context, approval ui.Approval) (approved bool, rule string) {
	approval.CallID = u.callID + "/" + approval.CallID
	return u.User.Approve(ctx, approval)
}
