package source

import (
	"strings"
	"testing"
)

func TestTablesAsUsersSaveThem(t *testing.T) {
	const clean = "id,output\n1,a\n2,é\n"
	for name, file := range map[string][2]string{
		"clean":              {"a.csv", clean},
		"tabs":               {"a.tsv", strings.ReplaceAll(clean, ",", "\t")},
		"tabs as .csv":       {"a.csv", strings.ReplaceAll(clean, ",", "\t")},
		"semicolons":         {"a.csv", strings.ReplaceAll(clean, ",", ";")},
		"sep line":           {"a.csv", "sep=;\n" + strings.ReplaceAll(clean, ",", ";")},
		"spaces after":       {"a.csv", "id, output\n1, \"a\"\n2, é\n"},
		"UTF-16 and CRLF":    {"a.csv.gz", gzipped(utf16LE("\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n")))},
		"all quoted":         {"A.CSV", "\ufeff\"id\",\"output\"\r\n\"1\",\"a\"\r\n\"2\",\"é\""},
		"empty rows":         {"a.csv", "\n,\nid,output\n\n1,a\n,\n \n2,é\n\"\",\"\"\n\n"},
		"title":              {"a.csv", "\"Best\" run,\n\nOutput\n" + clean},
		"notes":              {"a.csv", "Model,m\nId,run 7\n\nid,output,x\n1,a,\n2,é,\n"},
		"notes as wide":      {"a.csv", "Model,m\nDate,today\n" + clean},
		"header case":        {"a.csv", " ID ,Output \n1,a\n2,é\n"},
		"trailing separator": {"a.csv", "id,output,\n1,a,\n2,é\n"},
		"pandas index":       {"a.csv", ",id,output\n0,1.0,a\n1,2.0,é\n"},
		"header again":       {"a.csv", "id,output\n1,a\n\ufeffid,output\n2,é\n"},
		"decimal comma ids":  {"a.csv", "id;output\n1,0;a\n2,0;é\n"},
	} {
		t.Run(name, sample{file: file[0], content: file[1], want: cleanRows}.check)
	}
}

func TestCells(t *testing.T) {
	checkAll(t, map[string]sample{
		"text":              {file: "a.csv", content: "id,output\n007, 1.0 \n,5\" nail\n1.10,\n", want: "\"007\" \" 1.0 \"\n- \"5\\\" nail\"\n\"1.10\" \"\""},
		"quoted":            {file: "a.csv", content: "output\n\"a,\"\"b\"\"\r\nc\"\n\"\"\n", fields: "output", want: `"a,\"b\"\r\nc"` + "\n" + `""`},
		"unquoted TSV":      {file: "a.tsv", content: "id\toutput\n1\t\"No,\" she said\n", want: `"1" "\"No,\" she said"`},
		"dotted columns":    {file: "a.csv", content: "a.b,Case Id,meta\nx,1,\"{\"\"k\"\": [2]}\"\n", fields: "p=a.b id=case_id q=meta.k.0", want: `"x" "1" 2`},
		"whole row":         {file: "a.csv", content: "b,a\n1,2\n", fields: "output=.", want: `{"a":"2","b":"1"}`},
		"names as data":     {file: "a.csv", content: "id,answer\n1,output\n", fails: says("the keys are id, answer")},
		"title, one column": {file: "a.csv", content: "My run\noutput\noutput\n", fields: "output", want: `"output"`},
		"exact name":        {file: "a.csv", content: "ID,id\n1,2\n", fields: "id", want: `"2"`},

		"short row":     {file: "a.csv", content: "id,output,x\n1,\"a\nb\",c\n2,a", fails: says("a.csv:4: ", "cut off")},
		"long row":      {file: "a.csv", content: "id,output\n1,a,b\n", fails: says("a.csv:2: the row has 3 cells")},
		"totals":        {file: "a.csv", content: "id,output,cost\nTotal,a,\nTotal,,1.5\n", fails: says("a.csv:3: this row seems to hold totals")},
		"open quote":    {file: "a.csv", content: "id,output\n1,a\n2,\"b\nc", fails: says("a.csv:3: ", "cut off")},
		"after quote":   {file: "a.csv", content: "id,output\n1,\"a\" b\n", fails: says("a.csv:2: text follows")},
		"two columns":   {file: "a.csv", content: "id,output,output\n1,a,b\n", fails: says(`a.csv:1: the header has two columns named "output"`)},
		"Windows-1252":  {file: "a.csv", content: "id,output\n1,a\n2,caf\xe9 noir\n", fails: says("a.csv:3: the text is not UTF-8")},
		"CR alone":      {file: "a.csv", content: "id,output\r1,a\r", fails: says("carriage return")},
		"no header":     {file: "a.csv", content: "1,a\n2,b\n", fails: says(`no record has the field "id"; the keys are 1, a`)},
		"only a header": {file: "a.csv", content: "id,output\n", fails: says("a.csv: there are no records")},
		"workbook":      {file: "a.xlsx", content: "PK\x03\x04", fails: says("save the sheet as CSV")},
	})
}

func TestDecimalCommas(t *testing.T) {
	for column, want := range map[string]string{
		"0,5|-12,25|3|1,234|1,5e-3|7,5%": "0.5|-12.25|3|1.234|1.5e-3|7.5%",
		"1.234,5|1.234|2.000.000":        "1234.5|1234|2000000",
		"It is 0,5|1, 2|a,b|,5|2,5":      "It is 0,5|1, 2|a,b|,5|2.5",
		"0.5|1,000|1.234|1.2.2024":       "0.5|1,000|1.234|1.2.2024",
		"1 234,5|-1\u202f000,25|1 2,5":   "1234.5|-1000.25|1 2,5",
		"1.234|7":                        "1.234|7",
		"1,2|1,2,3":                      "1,2|1,2,3",
		"7|1,234":                        `a.csv:3: "1,234" in the column "output" is ambiguous`,
		"0.5|2,5":                        `a.csv:3: "2,5" in the column "output" is ambiguous`,
		"2,5|1.234":                      `a.csv:3: "1.234" in the column "output" is ambiguous`,
	} {
		s := sample{file: "a.csv", content: "x;output\n0,5;" + strings.ReplaceAll(column, "|", "\n0,5;"), fields: "output"}
		if s.want = `"` + strings.ReplaceAll(want, "|", "\"\n\"") + `"`; strings.HasPrefix(want, "a.csv") {
			s.fails = says(want)
		}
		t.Run(column, s.check)
	}
	t.Run("not with commas", sample{file: "a.csv", content: "id,output\n1,\"0,5\"", want: `"1" "0,5"`}.check)
}

func TestPlainText(t *testing.T) {
	checkAll(t, map[string]sample{
		"lines":     {file: "hyp.fr", content: "\ufeff a \r\n\r\n{b}\u2028c", fields: "id=# output", want: "\"1\" \" a \"\n\"2\" \"\"\n\"3\" \"{b}\u2028c\""},
		"cases":     {file: "ref.txt", content: "{\"a\": 1}\n\n", spec: Spec{Cases: true}, fields: "expected", want: `"{\"a\": 1}"` + "\n" + `""`},
		"a bracket": {file: "hyp.de", content: "[Musik] ja\n", fields: "output", want: `"[Musik] ja"`},
		"Latin-1":   {file: "a.txt", content: "a\ncaf\xe9 noir\n", fields: "output", fails: says("a.txt:2: the text is not UTF-8")},
		"CR alone":  {file: "a.txt", content: "a\rb\r", fields: "output", fails: says("a.txt:1: ", "carriage return")},
		"no field":  {file: "a.txt", content: "a\n", fields: "cost", fails: says(`plain text gives only "output"`)},
	})
}

func TestAlignDropsOnlyStrayBlankLines(t *testing.T) {
	for _, c := range []struct {
		reference, output string
		want              [2]int
	}{
		{"a\nb", "a\n\n \r\n\n", [2]int{2, 2}},
		{"a\nb\n\n", "a\nb\n", [2]int{2, 2}},
		{"a\n\n", "a\n\n", [2]int{2, 2}},
		{"a\nb\n", "a\n\nb\n\n", [2]int{2, 4}},
		{"a\nb\n\n", "a\n", [2]int{3, 1}},
	} {
		dir, r := write(t, "ref.txt", c.reference, "out.txt", c.output), new(Reader)
		specs := []Spec{{Dir: dir, Path: "ref.txt", Cases: true}, {Dir: dir, Path: "out.txt"}}
		r.Align(specs)
		for i, spec := range specs {
			if summary, err := r.Scan(t.Context(), spec, func(*Batch) error { return nil }); err != nil || summary.Records != c.want[i] {
				t.Errorf("%s of %q: got %+v, %v; want %d records", spec.Path, []string{c.reference, c.output}, summary, err, c.want[i])
			}
		}
	}
}
