#include "replay/file.h"

#include "base/compiler.h"
#include "commands/commands.h"
#include "judge/explain.h"

/* ---- Lines ---- */

bool replay_ends_in_text(Text line) {
    return !words_close_reply(line) && schema_text_field(commands_find_line(words_first(line)));
}

/* Returns the line without its trailing comment. A comment starts at a `#` that follows a blank and
 * is not inside a JSON string. */
static Text before_comment(Text line) {
    if (text_find(line, '#') == line.size || replay_ends_in_text(line)) return line;
    bool json = words_of(line).json;
    for (size_t at = 0; at < line.size; at += json ? words_json_step(text_from(line, at)) : 1) {
        size_t next = at + text_blank_size(text_from(line, at));
        if (next > at && next < line.size && line.bytes[next] == '#')
            return text_trim(text_head(line, at));
    }
    return line;
}

/* Takes one line. A line that is all comment gets no content. A trailing comment is left in, since
 * the line may be a command, whose comments are the interpreter's business. */
static ReplayLine take_line(Text *rest) {
    Text whole = *rest, content = text_take_line(rest);
    whole.size -= rest->size;
    Text ending = text_from(whole, content.size);
    while (text_take(&content, UNICODE_BYTE_ORDER_MARK))
        continue;
    content = text_trim(content);
    if (content.size > 0 && content.bytes[0] == '#') content.size = 0;
    return (ReplayLine){whole, content, ending};
}

ReplayLine replay_take_line(Text *reply) {
    ReplayLine line = take_line(reply);
    line.content = before_comment(line.content);
    return line;
}

Text replay_take_expected(Text *reply) {
    Text content = text_head(*reply, 0);
    while (reply->size > 0 && content.size == 0)
        content = replay_take_line(reply).content;
    return content;
}

Text replay_last_expected(Text reply) {
    Text last = text_head(reply, 0);
    for (Text line; (line = replay_take_expected(&reply)).size > 0;)
        last = line;
    return last;
}

uint64_t replay_line_number(const Exchange *exchange, const char *part) {
    uint64_t number = exchange->number;
    for (Text reply = exchange->reply; reply.size > 0 && (!part || reply.bytes <= part); number++)
        replay_take_line(&reply);
    return number;
}

/* ---- Exchanges ---- */

static bool fail(ReplayFile *file, const char *mistake) {
    file->mistake = mistake;
    return false;
}

static bool is_conflict_marker(Text content) {
    return text_take(&content, "<<<<<<<") || text_take(&content, "=======") ||
           text_take(&content, ">>>>>>>") || text_take(&content, "|||||||");
}

/* Looks for signs of a damaged file in the content of a line, which must not be empty. Returns what
 * is wrong, or NULL. */
static const char *find_damage(Text content) {
    if (is_conflict_marker(content)) return "a merge-conflict marker";
    if (content.bytes[0] == '\033') return "a terminal's colour code starts the line";
    if (content.bytes[0] == '\0' || (content.size > 1 && content.bytes[1] == '\0'))
        return "the file is binary, or UTF-16 with no byte-order mark";
    return NULL;
}

bool replay_can_hold(Text line) {
    Text content = replay_take_line(&(Text){line.bytes, line.size}).content;
    return content.size > 0 && text_equals(content, text_trim(line)) && content.bytes[0] != '>' &&
           !find_damage(content) && !replay_is_gap(content) && !expected_is_partial(content);
}

/* Keeps a comment line for the next command. `# rule=NAME` names the rule that the case tests. Any
 * other comment extends the block of comments just above it, or starts a new block. */
static void note_comment(ReplayFile *file, ReplayLine line) {
    Text text = text_from(line.whole, text_find(line.whole, '#'));
    if (!text_take(&text, "#")) return;
    text = text_trim(text_take_line(&text));
    const Rule *rule = text_take(&text, "rule=") ? rules_find(text) : NULL;
    Text *block = &file->comment;
    if (rule)
        file->tests = rule;
    else if (block->size > 0 && block->bytes + block->size == line.whole.bytes)
        block->size += line.whole.size;
    else
        *block = line.whole;
}

/* Takes lines until one has content. Returns false at the end of the text, and at a mistake. */
static bool next_line(ReplayFile *file, ReplayLine *line) {
    do {
        if (file->rest.size == 0) return false;
        *line = take_line(&file->rest);
        file->number++;
        if (line->ending.size > 0) file->ending = line->ending;
        if (line->content.size == 0) note_comment(file, *line);
    } while (line->content.size == 0);
    file->mistake = find_damage(line->content);
    return !file->mistake;
}

static bool take_command(ReplayFile *file, Exchange *exchange) {
    ReplayLine line;
    file->comment.size = 0;
    file->tests = NULL;
    if (!next_line(file, &line)) return false;
    if (!text_take(&line.content, ">"))
        return fail(file, "a reply with no command; a command's line starts with '> '");
    if (options_at_end(line.content)) return fail(file, "no command after the '>'");
    if (file->quit) return fail(file, "a command after 'quit' can never be answered");
    Text arguments = line.content;
    const Command *command = commands_find(text_take_word(&arguments));
    file->quit = command && command->effect == EFFECT_QUIT && options_at_end(arguments);
    *exchange = (Exchange){file->number,
                           file->comment,
                           file->tests,
                           text_skip_blanks(line.content),
                           command,
                           text_head(file->rest, 0),
                           file->ending.size > 0 ? file->ending : text_of("\n"),
                           !file->started || (command && command->effect == EFFECT_NEW_GAME)};
    file->started = true;
    return true;
}

/* Takes the expected reply, which runs to its closing line, the next command or the end of the
 * file. Each line is first read from a copy of the parser, so that the next command and the
 * comments above it are left in place. */
static bool take_reply(ReplayFile *file, Exchange *exchange) {
    bool checks = false; /* whether the reply checks anything, which gaps alone do not */
    for (bool closed = false; !closed;) {
        ReplayFile ahead = *file;
        ReplayLine line;
        if (!next_line(&ahead, &line) || line.content.bytes[0] == '>') {
            if (!ahead.mistake) break;
            *file = ahead;
            return false;
        }
        *file = ahead;
        exchange->reply.size = (size_t)(file->rest.bytes - exchange->reply.bytes);
        closed = words_close_reply(line.content);
        checks |= closed || !replay_is_gap(before_comment(line.content));
    }
    if (checks || file->unfinished) return true;
    file->number = exchange->number;
    return fail(file, "a command with no expected reply; --update fills it in");
}

bool replay_next(ReplayFile *file, Exchange *exchange) {
    if (take_command(file, exchange)) return take_reply(file, exchange);
    if (file->started || file->mistake) return false;
    file->number = 1;
    return fail(file, "no command in the file; a command's line starts with '> '");
}
