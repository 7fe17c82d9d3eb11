import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/** A loopback model that speaks OpenAI's streaming API, and says what the test tells it to. */
export async function startModel() {
  const requests = [];
  const server = createServer(async (request, response) => {
    const send = (choice, rest) => response.write(`data: ${JSON.stringify({ choices: [{ index: 0, ...choice }], ...rest })}\n\n`);
    const call = {
      url: request.url,
      authorization: request.headers.authorization,
      body: await text(request),
      closed: false,
      think: (reasoning_content) => send({ delta: { reasoning_content } }),
      say: (content) => send({ delta: { content }, text: content }),
      tool: (name, args) => call.tools([name, args]),
      tools(...calls) {
        const tool_calls = calls.map(([name, args], index) =>
          ({ index, id: `call-${requests.length}-${index}`, type: "function", function: { name, arguments: JSON.stringify(args) } }));
        send({ delta: { tool_calls } });
        call.end("", "tool_calls");
      },
      fail: (status, message) => response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify({ error: { message } })),
      cut: () => response.destroy(),
      end(content, finish_reason = "stop") {
        const usage = { prompt_tokens: 1200, completion_tokens: 60, total_tokens: 1260, prompt_tokens_details: { cached_tokens: 900 } };
        send({ delta: { content }, text: content, finish_reason }, { usage });
        response.end("data: [DONE]\n\n");
      },
    };
    response.setHeader("content-type", "text/event-stream");
    response.on("close", () => (call.closed = true));
    requests.push(call);
    if (request.url === "/listed/models") response.end(JSON.stringify({ data: [{ id: "small" }, { id: "large" }] }));
    if (request.url.startsWith("/absent/")) call.fail(404, "not found");
    if (request.url === "/local/completions") call.end(JSON.parse(call.body).prompt.endsWith("const freezing =") ? " toFahrenheit(0);" : "");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    port: server.address().port,
    requests,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
