/* Any bytes as a results file: the report is harmless and is valid JSON, and reading the file
 * twice counts the same games as reading it once. */
#include "fuzz.h"

#include "arena/report.h"
#include "arena/results_file.h"

static bool report_on(Text bytes, int times, bool json, Buffer *out) {
    Results results = {0};
    Fault fault = {0};
    bool sound = true;
    while (sound && times-- > 0)
        sound = results_file_read(
            &(ResultsFile){.name = "fuzz", .csv = {.input = NO_FILE, .unread = bytes}}, &results,
            &fault);
    for (int bot = 0; bot < results.bot_count && !json; bot++) /* rows do count each time */
        results.bots[bot].contradicted = results.bots[bot].contradicted > 0;
    sound = sound && report_write(&results, json, NULL, out, &fault);
    CHECK(sound || fault.message[0]);
    check_harmless(buffer_text(out));
    results_free(&results);
    return sound;
}

static void skip_digits(Text *json) {
    CHECK(json->size > 0 && text_is_digit(json->bytes[0]));
    while (json->size > 0 && text_is_digit(json->bytes[0]))
        *json = text_from(*json, 1);
}

static void skip_value(Text *json) {
    bool object = json_take(json, "{");
    if (object || json_take(json, "[")) {
        for (int i = 0; !json_take(json, object ? "}" : "]"); i++) {
            CHECK(i == 0 || json_take(json, ","));
            if (object) json_string(json);
            CHECK(!object || json_take(json, ":"));
            skip_value(json);
        }
    } else if (json->size > 0 && json->bytes[0] == '"') {
        json_string(json);
    } else if (!json_take(json, "null") && !json_take(json, "true") && !json_take(json, "false")) {
        json_take(json, "-");
        if (!json_take(json, "0")) skip_digits(json);
        if (json_take(json, ".")) skip_digits(json);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Text bytes = {(const char *)data, size};
    Buffer once = {0}, twice = {0}, json = {0};
    if (report_on(bytes, 1, false, &once)) {
        CHECK(report_on(bytes, 2, false, &twice) && report_on(bytes, 1, true, &json));
        CHECK(text_equals(buffer_text(&once), buffer_text(&twice)));
        Text rest = buffer_text(&json);
        skip_value(&rest);
        CHECK(text_is(rest, "\n"));
    }
    buffer_free(&once);
    buffer_free(&twice);
    buffer_free(&json);
    return 0;
}
