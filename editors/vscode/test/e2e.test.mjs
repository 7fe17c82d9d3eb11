// The packaged extension in real VS Code, with the real server and sidecars. The
// tests share one window, and each can run alone: scripts/vscode test [PATTERN].
import "./topics/setup.mjs"; // First, while the workspace is not yet trusted.
import "./topics/chat.mjs";
import "./topics/editor.mjs";
import "./topics/changes.mjs";
import "./topics/review.mjs";
import "./topics/work.mjs";
import "./topics/attach.mjs";
import "./topics/task.mjs";
import "./topics/keyboard.mjs";
import "./topics/presses.mjs";
import "./topics/drafts.mjs";
import "./topics/plugins.mjs";
import "./topics/programs.mjs";
import "./topics/reviewer.mjs";
import "./topics/features.mjs";
import "./topics/keys.mjs";
import "./topics/ghost.mjs";
import "./topics/nextedit.mjs";
import "./topics/firstrun.mjs";
import "./topics/server.mjs";
import "./topics/released.mjs"; // Last, since it swaps the extension.
