// The packaged extension in real VS Code, with the real server and sidecars. The
// tests share one window, and each can run alone: scripts/vscode test [PATTERN].
import "./topics/features.mjs";
