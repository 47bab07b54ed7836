package source

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
)

func parquetOf[Row any](t testing.TB, rows []Row, options ...parquet.WriterOption) string {
	var b strings.Builder
	if err := parquet.Write(&b, rows, options...); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

type message struct {
	Role  string   `parquet:"role"`
	Tools []string `parquet:"tools,list"`
}

type reply struct {
	Text  *string `parquet:"text"`
	Image []byte  `parquet:"image"`
}

type nestedRow struct {
	ID       uint64         `parquet:"id"`
	Score    float32        `parquet:"score"`
	Cost     int64          `parquet:"cost,decimal(2:10)"`
	At       time.Time      `parquet:"at,timestamp(millisecond)"`
	Reply    *reply         `parquet:"reply"`
	Messages []message      `parquet:"messages,list"`
	Counts   map[int32]bool `parquet:"counts"`
	Bare     []int32        `parquet:"bare"`
	Meta     string         `parquet:"meta"`
}

func TestParquet(t *testing.T) {
	text, at := "a\n\"é\"", time.Date(2024, 1, 2, 3, 4, 5, 0, time.UTC)
	file := parquetOf(t, []nestedRow{
		{math.MaxUint64, 0.1, -1205, at, &reply{&text, []byte{0xff, 0xff}}, []message{{"user", nil}, {"bot", []string{"x", "y"}}}, map[int32]bool{7: true}, []int32{1, 2}, `{"k": 1}`},
		{ID: 2, Score: float32(math.NaN()), At: at},
	}, parquet.Compression(&parquet.Snappy))
	checkAll(t, map[string]sample{
		"scalars": {file: "a.parquet", content: file, fields: "id score cost at",
			want: `"18446744073709551615" 0.1 -12.05 "2024-01-02T03:04:05Z"` + "\n" + `"2" null 0.00 "2024-01-02T03:04:05Z"`},
		"nested": {file: "a.parquet", content: file, fields: "messages counts bare",
			want: `[{"role":"user","tools":[]},{"role":"bot","tools":["x","y"]}] {"7":true} [1,2]` + "\n[] {} []"},
		"paths":      {file: "a.parquet.gz", content: gzipped(file), fields: "a=reply.text b=messages.-1.tools.1 c=counts.7 d=meta.k", want: `"a\n\"é\"" "y" true 1` + "\nnull - - -"},
		"binary":     {file: "a.parquet", content: file, fields: "a=reply.image", fails: says(`a.parquet:1: the column that holds "reply.image" is not UTF-8`)},
		"no column":  {file: "a.parquet", content: file, fails: says("the keys are id, score", `{ output = "reply.text" }`)},
		"cut off":    {file: "a.parquet", content: file[:len(file)-20], fails: says("a.parquet: this is not a complete")},
		"wrong page": {file: "a.parquet", content: file[:4] + strings.Repeat("\xff", 30) + file[34:], fails: says("a.parquet:1: this is not a complete")},
	})
}

func TestParquetAcrossPagesAndRowGroups(t *testing.T) {
	type row struct {
		ID     int      `parquet:"id"`
		Output []string `parquet:"output,list"`
	}
	var records []row
	var want []string
	for i := range 10000 {
		records = append(records, row{i, []string{"a", fmt.Sprint(i), "c"}[:i%4]})
		want = append(want, fmt.Sprintf(`"%d" %s`, i, strings.ReplaceAll(fmt.Sprintf("%q", records[i].Output), " ", ",")))
	}
	file := parquetOf(t, records, parquet.PageBufferSize(1000), parquet.MaxRowsPerRowGroup(3000), parquet.Compression(&parquet.Zstd))
	sample{file: "a.parquet", content: file, want: strings.Join(want, "\n")}.check(t)
}
