// Other programs, and the limits that one of Kiln's own puts on itself.
#include "cli/os/windows/system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "converters/base/path.h"

enum { CHILD_INPUT, CHILD_OUTPUT, CHILD_ERRORS, STREAMS };

// Its input and its errors are nameless files, so that neither side can wait on a full pipe.
struct Program {
    HANDLE process, lifetime, output;
    HANDLE streams[STREAMS]; // the child's ends
};

// As CommandLineToArgvW() and the C runtime take it apart: backslashes are doubled before a quote.
static void write_word(KilnWriter *line, const char *word) {
    kiln_write_u8(line, '"');
    for (size_t backslashes = 0;; word++) {
        if (!*word || *word == '"')
            for (size_t i = 0; i < backslashes + (*word == '"'); i++)
                kiln_write_u8(line, '\\');
        if (!*word)
            break;
        backslashes = *word == '\\' ? backslashes + 1 : 0;
        kiln_write_u8(line, (uint8_t)*word);
    }
    kiln_write_text(line, "\" ");
}

const wchar_t *beside_kiln(Arena *arena, const char *name) {
    const char *folder = path_directory(arena, os_program_path(arena));
    return wide_text(arena, text_format(arena, "%s/%s.exe", folder, name));
}

// Only an .exe, since a batch file would run a shell, and never one in the working folder.
static const wchar_t *find_program(Arena *arena, const ProgramCall *call) {
    if (call->beside_kiln)
        return beside_kiln(arena, call->words[0]);
    wchar_t *folders = ARENA_NEW(arena, wchar_t, LONGEST_PATH),
            *found = ARENA_NEW(arena, wchar_t, LONGEST_PATH);
    const bool exists =
        GetEnvironmentVariableW(L"PATH", folders, LONGEST_PATH) &&
        SearchPathW(folders, wide_text(arena, call->words[0]), L".exe", LONGEST_PATH, found, NULL);
    return exists ? found : NULL;
}

// Another thread may be starting a program too, so each is told which handles are its own.
static bool give_streams(Arena *arena, const HANDLE *streams, STARTUPINFOEXW *startup) {
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    startup->lpAttributeList = arena_alloc(arena, 1, size);
    startup->StartupInfo.hStdInput = streams[CHILD_INPUT];
    startup->StartupInfo.hStdOutput = streams[CHILD_OUTPUT];
    startup->StartupInfo.hStdError = streams[CHILD_ERRORS];
    startup->StartupInfo.dwFlags = STARTF_USESTDHANDLES;
    for (size_t i = 0; i < STREAMS; i++)
        SetHandleInformation(streams[i], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    return InitializeProcThreadAttributeList(startup->lpAttributeList, 1, 0, &size) &&
           UpdateProcThreadAttribute(startup->lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                     (void *)streams, STREAMS * sizeof *streams, NULL, NULL);
}

static HANDLE limit_process(HANDLE process, JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits) {
    HANDLE job = CreateJobObjectW(NULL, NULL);
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    AssignProcessToJobObject(job, process);
    return job;
}

int start_process(Arena *arena, const wchar_t *path, const char *const *words,
                  const HANDLE *streams, HANDLE *process, HANDLE *lifetime) {
    if (!path)
        return ENOENT;
    KilnWriter line = arena_writer(arena);
    for (const char *const *word = words; *word; word++)
        write_word(&line, *word);
    STARTUPINFOEXW startup = {.StartupInfo.cb = sizeof startup};
    PROCESS_INFORMATION started;
    if ((streams && !give_streams(arena, streams, &startup)) ||
        !CreateProcessW(path, wide_text(arena, written_text(&line)), NULL, NULL, TRUE,
                        streams ? EXTENDED_STARTUPINFO_PRESENT : 0, NULL, NULL,
                        &startup.StartupInfo, &started))
        return last_error();
    CloseHandle(started.hThread);
    *process = started.hProcess;
    *lifetime = limit_process(
        *process, (JOBOBJECT_EXTENDED_LIMIT_INFORMATION){.BasicLimitInformation.LimitFlags =
                                                             JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE});
    return 0;
}

static void close_once(HANDLE *handle) {
    if (*handle && *handle != INVALID_HANDLE_VALUE)
        CloseHandle(*handle);
    *handle = NULL;
}

static void release(void *object) {
    Program *program = object;
    close_once(&program->output);
    close_once(&program->lifetime);
    close_once(&program->process);
    for (size_t i = 0; i < STREAMS; i++)
        close_once(&program->streams[i]);
}

static int open_nameless(HANDLE *file, KilnBytes contents) {
    wchar_t folder[MAX_PATH + 1], path[MAX_PATH];
    if (!GetTempPathW(KILN_COUNT(folder), folder) || !GetTempFileNameW(folder, L"kln", 0, path))
        return last_error();
    *file = CreateFileW(path, GENERIC_READ | GENERIC_WRITE, 0, NULL, CREATE_ALWAYS,
                        FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, NULL);
    if (*file == INVALID_HANDLE_VALUE)
        return last_error();
    const int error = os_write(handle_number(*file), contents);
    SetFilePointer(*file, 0, NULL, FILE_BEGIN);
    return error;
}

static int start(Arena *arena, const ProgramCall *call, Program **started) {
    enum { PIPE_BYTES = 1 << 20 };
    Program *program = *started = ARENA_NEW(arena, Program, 1);
    arena_defer(arena, release, program);
    int error = open_nameless(&program->streams[CHILD_INPUT], call->input);
    if (!error)
        error = open_nameless(&program->streams[CHILD_ERRORS], (KilnBytes){0});
    if (!error)
        error = outcome(
            CreatePipe(&program->output, &program->streams[CHILD_OUTPUT], NULL, PIPE_BYTES));
    if (!error)
        error = start_process(arena, find_program(arena, call), call->words, program->streams,
                              &program->process, &program->lifetime);
    close_once(&program->streams[CHILD_OUTPUT]);
    return error;
}

static size_t read_output(Program *program, void *buffer, size_t size) {
    size_t count;
    os_read(handle_number(program->output), 0, buffer, size, &count);
    return count;
}

static ProgramEnd finish(Arena *arena, Program *program) {
    const DWORD first_exception = 0x80000000;
    close_once(&program->output);
    DWORD status = first_exception;
    WaitForSingleObject(program->process, INFINITE);
    GetExitCodeProcess(program->process, &status);
    char *errors = ARENA_NEW(arena, char, PROGRAM_ERROR_BYTES + 1);
    size_t count;
    os_read(handle_number(program->streams[CHILD_ERRORS]), 0, errors, PROGRAM_ERROR_BYTES, &count);
    release(program);
    const bool crashed = status >= first_exception, timed_out = status == WAIT_TIMEOUT;
    return (ProgramEnd){.status = crashed || timed_out ? -1 : (int)status,
                        .crashed = crashed,
                        .timed_out = timed_out,
                        .errors = errors};
}

const ProgramHost os_programs = {start, read_output, finish};

static DWORD WINAPI end_when_time_is_up(void *argument) {
    enum { TICKS_A_SECOND = 10000000 };
    const uint64_t seconds = (uintptr_t)argument;
    uint64_t used = 0;
    // The count of rounds is for a hang that uses no CPU.
    for (uint64_t round = 0; round < 20 * seconds && used < seconds * TICKS_A_SECOND; round++) {
        FILETIME created, ended, kernel, user;
        Sleep(1000);
        GetProcessTimes(GetCurrentProcess(), &created, &ended, &kernel, &user);
        used = (uint64_t)user.dwHighDateTime << 32 | user.dwLowDateTime;
    }
    return (DWORD)TerminateProcess(GetCurrentProcess(), WAIT_TIMEOUT);
}

void os_limit_self(unsigned seconds) {
    limit_process(GetCurrentProcess(),
                  (JOBOBJECT_EXTENDED_LIMIT_INFORMATION){.BasicLimitInformation.LimitFlags =
                                                             JOB_OBJECT_LIMIT_PROCESS_MEMORY,
                                                         .ProcessMemoryLimit = (SIZE_T)4 << 30});
    CloseHandle(CreateThread(NULL, 0, end_when_time_is_up, (void *)(uintptr_t)seconds, 0, NULL));
}
