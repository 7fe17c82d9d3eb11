package adapt

import (
	"regexp"
	"sync"

	"github.com/reasonix-ls/reasonix-ls/internal/lazy"
)

// A rule answers the refusals that have certain words with one change.
type rule struct {
	words    *regexp.Regexp // in lower case
	unless   *regexp.Regexp // optional
	change   Changes
	replaces Changes // must be in force, and is taken back
	// blames says that the words point at tools, in groups called name and place.
	// Leaving those out is the change.
	blames bool
	// template says that a chat template may raise this refusal, which
	// llama.cpp reports as a fault of its own (HTTP 500).
	template bool
	overflow bool // the refusal must have come as one of a request that is too long
	// guess says that the words show nothing. It is not made once the model
	// has answered a request that asked for no reasoning.
	guess bool
	loss  string // what to tell the user after the model's name, if a capability is lost
}

const (
	refused = `((not|n['’]t) (be |currently )?(support|enabled|allowed|permitted|available|accept|implemented|have|use)|is disabled|` +
		`unsupported|unrecogni[sz]ed|(unknown|invalid|unexpected) (field|name|param|keyword|role)|extra_forbidden)`
	tools       = `(\btools?\b|tool.choice|tool.(use|call)|function.call|\bfunctions\b)`
	badCall     = `tool_use_failed|call validation|pars(e|ing) (the )?tool` // The model wrote one.
	reasoning   = `reasoning|think|effort|output_config`
	roleOrder   = `alternat|unexpected role|message_order|consecutive|successive|system message must be|first message must|(not|n't) follow`
	toolAtFault = `schema for (function|tool) \W?(?P<name>[\w-]+)|(?P<name>[\w-]+)\W? functiondeclaration|` +
		`(tools\[(?P<place>\d+)\]\.)?function_declarations\[(?P<place>\d+)\]|` +
		`\btools[\[.](?P<place>\d+)\]?\.(function\.|custom\.)?(parameters|input_schema|name|description)`
	useResponse = `set kind = "responses" for this provider`
	lowerLimit  = "does not take the output limit that was asked for, so its answers end at 4,096 tokens"
	noTools     = "runs no tools, so it can't read or change files"
)

// rules are tried in order. One that would leave the request as it was is passed over,
// so the same words can stand for one change in an edit and another in a chat.
var rules = sync.OnceValue(func() []rule {
	words := regexp.MustCompile
	return []rule{
		// This comes first, since a tool's name or parameters may hold the words of any other rule.
		{words: words(toolAtFault), unless: words(badCall), blames: true, template: true},

		{words: words(`stream_options|include_usage`), change: NoStreamOptions},
		{words: words(`temperature`), change: NoTemperature},
		{words: words(`response_format|text\.format|json_object|json mode`), change: NoResponseFormat},
		{words: words(`cache_control`), change: NoCacheMarks},
		{words: words(`max_\w*tokens.*` + refused + `|` + refused + `.*max_\w*tokens|use .?max_completion_tokens`), change: OtherLimitName},
		{words: words(`max_\w*tokens`), change: LowerLimit, loss: lowerLimit},
		{words: words(`max_(completion_|output_)?tokens[\W\d]*(is too|must be|exceeds|cannot)`), change: LowerLimit, overflow: true, loss: lowerLimit},

		{words: words(`missing.*thought.signature`), change: PlaceholderSignatures},
		{words: words(`signature|encrypted.content|cannot be modified|reasoning_details|thinkchunk|required following item`), change: NoSignatures},
		{words: words(`encrypted.content|\binclude\b`), change: NoEncryptedReasoning},
		{words: words(`reasoning_content.*(passed back|missing|required)|missing.*reasoning_content`), change: AllReasoning},
		{words: words(`reasoning_content|messages.*\breasoning\b|['"]reasoning['"]`), change: NoReasoning},

		{words: words(`(call|use)[\W_]{0,2}ids?\b|tool_(calls|use)\S*\.id\b`), change: ShortIDs},
		{words: words(`(\bsystem\b|developer instruction).*` + refused + `|` + refused + `.*\bsystem\b|only user and assistant`), change: NoSystemRole, template: true},
		{words: words(roleOrder), change: AlternatingRoles, template: true},
		{words: words(`function_response\.name|request contains an invalid argument`), change: NamedResults},
		{words: words(`messages\S*\.name\b|property .name.`), change: NoNames},
		{words: words(`(text|content).*(empty|blank)|(empty|blank).*(text|content)`), change: NoBlankText},
		{words: words(`(single|one|parallel|multiple) (tool|function).call`), change: OneCallEach, template: true},

		{words: words(`tool.*reasoning_effort`), change: ToolsWithoutReasoning,
			loss: "can't reason while it has tools on chat completions; to have both, " + useResponse},
		{words: words(`reasoning_effort|/responses`), replaces: ToolsWithoutReasoning, change: NoTools,
			loss: "takes no tools on chat completions, so it can't read or change files; " + useResponse},

		{words: words(`between_tools`), change: OffBetweenTools},
		{words: words(`(` + reasoning + `).*(\bnone\b|disabl|between_tools|mandatory|\blow\b)|\bnone\b.*effort|only works in thinking`), change: OffAsLowEffort},
		{words: words(reasoning), change: OffUnsaid},
		{words: words(`adaptive|budget_tokens|type\.enabled`), change: OtherThinkingType},
		{words: words(`summar`), change: NoSummary},
		{words: words(`think`), change: NoThinking, loss: "does not take the thinking that is set for it, and answers in its own way"},
		{words: words(reasoning), change: NoEffort, loss: "does not take the effort that is set for it, and answers in its own way"},
		{words: words(reasoning), change: NoSummary},

		{words: words(`invalid schema|json schema|input_schema|function_?declaration|\btools(\[|\.)\d|tools\W+array too long|maximum (number )?of (\d+ )?tools`),
			unless: words(badCall), change: NoSchemas, template: true,
			loss: "does not take the tools as they are defined, so it runs none until you mend or remove the plugin or MCP server at fault"},
		{words: words(tools + `.*` + refused + `|` + refused + `.*` + tools + `|support tool use|no tool support|tool.(choice|calling) requires|--jinja`),
			unless: words(badCall), change: NoTools, template: true, loss: noTools},
		{words: words(roleOrder), change: AlternatingRoles | NoTools, template: true, loss: noTools},

		{words: words(``), change: OffUnsaid, guess: true},
	}
})

var saysRefused = lazy.Regexp(refused)

// answers reports whether the rule is for a refusal, whose words are in lower case.
func (r rule) answers(refusal Refusal) bool {
	if refusal.Fault && !r.template && !saysRefused().MatchString(refusal.Words) {
		return false
	}
	return refusal.TooLong == r.overflow && r.words.MatchString(refusal.Words) && (r.unless == nil || !r.unless.MatchString(refusal.Words))
}
