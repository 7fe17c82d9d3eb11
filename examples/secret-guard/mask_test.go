package main

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// The fake keys are assembled here so that no scanner takes this file for a leak.
var (
	noise   = strings.Repeat("a1B2", 9)
	apiKey  = "sk" + "-" + noise
	random  = "kX9mQ2vL7pRt4Zw8Hn3B"
	keyRow  = strings.Repeat("Qk9+", 16)
	keyOpen = "-----BEGIN RSA " + "PRIVATE KEY-----"
	keyEnd  = "-----END RSA " + "PRIVATE KEY-----"
)

// In each case, the parts between « and » must be masked, and nothing else.
func TestMask(t *testing.T) {
	row := "«" + keyRow + "»"
	for _, c := range []string{
		`client("«` + apiKey + `»", "«gh` + `p_` + noise + `»")`,
		`"first\n«` + apiKey + `»"`,
		"id «AK" + "IA" + strings.Repeat("Q7", 8) + "» and «xox" + "b-" + noise + "»",
		"Authorization: Bearer «" + noise + "»",
		"«ey" + "J" + noise + ".ey" + "J" + noise + "." + noise + "»",
		`{"Authorization": "Basic «` + noise + `==»"}`,
		"DB_PASS=«p@ss&word1»",
		"postgres://app:«p@ss»@db:5432/main",
		`const apiKey = "«` + apiKey + `»" // été`,
		`password = "«hunter two»"`,
		`password = "«a\"b\\c»", user = "x"`,
		`{"db_password": "«swordfish»", "port": 1}`,
		`{\"password\": \"«swordfish»\"}`,
		`cfg['secret'] => '«swordfish»'`,
		`var password string = "«swordfish»"`,
		`api_key: str = "«` + noise + `»"`,
		"export DB_PASSWORD=«swordfish»\r\nAWS_SECRET_ACCESS_KEY=«" + noise + "/x»\r\n",
		"password: «hunter2»\ntoken: «" + noise + "» # mine",
		"https://example.test/?token=«" + noise + "»&page=2",
		"a\r\n" + keyOpen + "\r\n" + row + "\r\n" + row + "\r\n«Ag==»\r\n" + keyEnd + "\r\nafter\r\n",
		keyOpen + "\nProc-Type: 4,ENCRYPTED\n\n" + row + "\n" + keyEnd,
		`"` + keyOpen + `\n` + row + `\n«Ag==»\n` + keyEnd + `\n"`,
		"k.add(\"" + keyOpen + "\")\nk.append(\"" + row + "\")\nk.append(\"" + keyEnd + "\")",
		keyOpen + "\n" + row + "\n" + row + "\n",
		row + "\n" + row + "\n«Ag==»\n" + keyEnd + "\n",

		"password =\n  '«swordfish»'\nnext = 'x'",
		"const password =\n  // for the tests\n  '«swordfish»'",
		`jwtSecret = []byte("«` + random + `»")`,
		`getenv("API_KEY", "«` + random + `»")`,
		"password: «kXqmZvLwpRtB»",
		"pw = b'«Tr0ub4dor-3xyz»'",
		"pw = pipe.writer; pw = 'wide'",
		"password = [[«Tr0ub4dor-3xyz»]]",
		"secret = [[1, 2]]; token = [[first]]",
		"Server=db;Password=«swordfish»;Port=1",
		`<password>«swordfish»</password><user>ops</user>`,

		`connect(password=pw, host="Server01")`,
		"https://example.test/?token=«" + noise + "»&state=" + strings.Repeat("x", 300),
		"secret: «" + strings.Repeat(noise, 20) + "==»",
		strings.Repeat("e.token=a1,n(t),", 50),
		"token := lexer.Next()",
		"password:\n13→  user1234\nsecret:\nsrc/a.py:13:Xy7kQ2",
		"if not password:\n    \"\"\"Ask for one.\"\"\"\npassword:\n  type: string",
		`fields = ["password", "email"]; pw = getenv("DB_PASSWORD"); password = input("Type it: ")`,
		"secret *tls13.EarlySecret\nf.pass = &emptyPass\n--- PASS: TestA1/b\narn:aws:x:secret:name-1*",
		`password = os.getenv("X")`,
		`password = os.environ["DB_PASSWORD"]`,
		"token = tokens[i+1]\nsecret = self.secret2\npassword = password2\ntoken = next_token",
		"password: string;\nsecret: Uint8Array\ntoken: Option<Token2>,\nconnect(password=password)",
		`if token == "abc12345" || password != "" {`,
		`tokenizer = "bert-base-v2-uncased"; max_tokens = 4096; tokenEOF = "end-of-file"`,
		`token_url = "https://example.test/oauth2"; api_key_env = "ACME_API_KEY2"`,
		`password: "${DB_PASS}", secret: "{{ vault.x }}", api_key = "<your-key-1>"`,
		`print("Password: " + name + "!"); label = {"password": "Enter your password"}`,
		"TOKEN=$GITHUB_TOKEN\nSECRET=$(cat f)\nPASSWORD=\nTOKEN_TTL=3600",
		`class="sk-folding-cube-wrapper-inner" task-0123456789012345678901234`,
		"https://example.test:8080/a@b postgres://app:${PASS}@db Basic internationalization",
		`if has(s, "` + keyOpen + `") && has(s, "` + keyEnd + `") {`,
		"-----BEGIN CERTIFICATE-----\n" + keyRow + "\n-----END CERTIFICATE-----",
	} {
		text, want := strings.NewReplacer("«", "", "»", "").Replace(c), c
		for strings.Contains(want, "«") {
			want = want[:strings.Index(want, "«")] + redacted + want[strings.Index(want, "»")+len("»"):]
		}
		if got := mask(text); got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
		if again := mask(want); again != want {
			t.Errorf("masking %q again gave %q", want, again)
		}
	}
}

// Recall may lose a few forms unnoticed, so these are held one by one.
func TestCommonTokensAreMaskedWithNoNameBesideThem(t *testing.T) {
	long := strings.Repeat(random, 4)
	for _, token := range []string{
		"https://hooks.slack.com/services/T0123ABCD/B0123ABCD/" + long[:24], "https://discord.com/api/webhooks/123456789012345678/" + long[:68],
		"whsec_" + long[:32], "SG." + long[:22] + "." + long[:43], "GOCSPX-" + long[:28], "hvs." + long[:24], "gsk_" + long[:52],
	} {
		if got := mask(token); strings.Contains(got, random[:8]) {
			t.Errorf("got %q", got)
		}
	}
}

func TestABareWordIsALiteralInAFileOfSettings(t *testing.T) {
	const text = "password: swordfish\nsecret: true\n"
	if got := rulesFor("file:///a.yml").mask(text); got != "password: "+redacted+"\nsecret: true\n" {
		t.Errorf("YAML became %q", got)
	}
	if got := rulesFor("file:///a.py").mask(text); got != text {
		t.Errorf("Python became %q", got)
	}
}

// The request is masked after its files were, and a line that changed again could not be edited.
func TestMaskingAgainChangesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for _, f := range readForms(t, "tuned") {
		text, _ := f.draw(random)
		if once := rulesFor(f.file).mask(text); mask(once) != once {
			t.Errorf("%q became %q", once, mask(once))
		}
	}
}

// A margin or a selection can end anywhere.
func TestAFormMayBeCutAnywhere(t *testing.T) {
	for _, f := range readForms(t, "tuned") {
		text, _ := f.draw(rand.New(rand.NewPCG(4, 4)))
		for at := range len(text) {
			for _, piece := range []string{text[:at], text[at:]} {
				if got := rulesFor(f.file).mask(piece); strings.Count(got, "\n") != strings.Count(piece, "\n") {
					t.Errorf("%q became %q", piece, got)
				}
			}
		}
	}
}

func FuzzMaskKeepsLineBreaks(f *testing.F) {
	f.Add("password = \"a\\\r\nb\"\nTOKEN=" + noise + "\r")
	f.Add(keyOpen + "\r\n" + keyRow + "\n" + keyEnd + "a://b:c@d Bearer " + apiKey)
	for _, form := range readForms(f, "tuned") {
		text, _ := form.draw(rand.New(rand.NewPCG(3, 3)))
		f.Add(text)
	}
	breaks := func(text string) string {
		return strings.Map(func(r rune) rune {
			if r == '\r' || r == '\n' {
				return r
			}
			return -1
		}, text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got := settingsText().mask(mask(text)); breaks(got) != breaks(text) {
			t.Errorf("%q became %q", text, got)
		}
	})
}

// source is 30 KB of code with a keyword on one line in eight.
var source = strings.Repeat(`func (p *parser) expression(depth int) (Node, error) {
	token := p.lexer.Next()
	if depth > maxDepth {
		return nil, fmt.Errorf("line %d: nested too deeply", p.line)
	}
	return p.binary(left, depth+1)
}

`, 140)

func BenchmarkMask(b *testing.B) {
	b.SetBytes(int64(len(source)))
	for b.Loop() {
		mask(source)
	}
}
