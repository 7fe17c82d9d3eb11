export const hostile = `**Hostile** text follows.

<script>document.body.dataset.owned = "yes"</script>

<img src="x" onerror="document.body.dataset.owned = 'yes'"> <b>raw</b>

[run](command:workbench.action.terminal.new) [js](javascript:alert(1)) <command:workbench.action.terminal.new>

![pixel](http://127.0.0.1:PORT/pixel.png) [manual](http://127.0.0.1:PORT/manual)
`;
