// Stands in front of <fstream>. A file stream that is never destroyed is flushed when the program ends.
#pragma GCC system_header
#include_next <fstream>

#ifndef INP2OUT_FSTREAM
#define INP2OUT_FSTREAM

#ifdef _WIN32
inline signed inp2out_process() { return 1; }
#elif defined __APPLE__
signed inp2out_process() __asm__("_getpid");
#else
signed inp2out_process() __asm__("getpid");
#endif

// The list of the streams that exist, the newest first.
struct inp2out_stream {
    inp2out_stream *inp2out_next;
    // A forked child has copies of its parent's buffers, and must not write them out.
    signed inp2out_owner;

    struct inp2out_list {
        static inp2out_stream *&inp2out_first() { static inp2out_stream *inp2out_head; return inp2out_head; }
        static char &inp2out_busy() { static char inp2out_flag; return inp2out_flag; }
        inp2out_list() { while (__atomic_test_and_set(&inp2out_busy(), __ATOMIC_ACQUIRE)) {} }
        ~inp2out_list() { __atomic_clear(&inp2out_busy(), __ATOMIC_RELEASE); }
    };

    inp2out_stream() : inp2out_owner(inp2out_process()) {
        inp2out_list inp2out_all;
        inp2out_next = inp2out_all.inp2out_first();
        inp2out_all.inp2out_first() = this;
    }
    virtual ~inp2out_stream() {
        inp2out_list inp2out_all;
        inp2out_stream **inp2out_link = &inp2out_all.inp2out_first();
        while (*inp2out_link && *inp2out_link != this) inp2out_link = &(*inp2out_link)->inp2out_next;
        if (*inp2out_link) *inp2out_link = inp2out_next;
    }
    virtual void inp2out_flush() {}
};

__attribute__((__destructor__)) static void inp2out_flush_files() {
    inp2out_stream::inp2out_list inp2out_all;
    for (inp2out_stream *inp2out_one = inp2out_all.inp2out_first(); inp2out_one; inp2out_one = inp2out_one->inp2out_next) {
        if (inp2out_one->inp2out_owner == inp2out_process()) inp2out_one->inp2out_flush();
    }
}

namespace std {
// A file that has grown past the place of this stream was written by another stream, whose text must stay.
template <class Inp2outChar> struct inp2out_peek : basic_filebuf<Inp2outChar> {
    static bool inp2out_is_overtaken(basic_filebuf<Inp2outChar> *inp2out_buffer) {
#if defined __GLIBCXX__ && !defined INP2OUT_SEEKS
        __basic_file<char> &inp2out_file = inp2out_buffer->*&inp2out_peek::_M_file;
        streamoff inp2out_place = inp2out_file.seekoff(0, ios_base::cur);
        bool inp2out_has_more = inp2out_file.seekoff(0, ios_base::end) > inp2out_place;
        inp2out_file.seekoff(inp2out_place, ios_base::beg);
        return inp2out_has_more && !(inp2out_buffer->*&inp2out_peek::_M_mode & (ios_base::in | ios_base::app));
#else
        return false;
#endif
    }
};
template <class Inp2outChar> void inp2out_sync(basic_filebuf<Inp2outChar> *inp2out_buffer) {
    if (!inp2out_buffer->is_open()) return;
    if (!inp2out_peek<Inp2outChar>::inp2out_is_overtaken(inp2out_buffer)) inp2out_buffer->pubsync();
}
template <class Inp2outFile> void inp2out_sync(Inp2outFile *inp2out_file, void *) { inp2out_sync(inp2out_file->rdbuf()); }
template <class Inp2outFile> void inp2out_sync(Inp2outFile *inp2out_file, filebuf *inp2out_buffer) { inp2out_sync(inp2out_buffer); }

template <class Inp2outBase> struct inp2out_flushed : Inp2outBase, private inp2out_stream {
    inp2out_flushed() {}
    template <class Inp2outPath> explicit inp2out_flushed(const Inp2outPath &inp2out_path) : Inp2outBase(inp2out_path) {}
    template <class Inp2outPath>
    inp2out_flushed(const Inp2outPath &inp2out_path, ios_base::openmode inp2out_mode) : Inp2outBase(inp2out_path, inp2out_mode) {}
#if __cplusplus >= 201103L
    inp2out_flushed(inp2out_flushed &&inp2out_other) : Inp2outBase(static_cast<Inp2outBase &&>(inp2out_other)) {}
    inp2out_flushed &operator=(inp2out_flushed &&inp2out_other) {
        Inp2outBase::operator=(static_cast<Inp2outBase &&>(inp2out_other));
        return *this;
    }
#endif
    void inp2out_flush() { inp2out_sync(this, this); }
};

typedef inp2out_flushed<ofstream> inp2out_ofstream;
typedef inp2out_flushed<wofstream> inp2out_wofstream;
typedef inp2out_flushed<fstream> inp2out_fstream;
typedef inp2out_flushed<wfstream> inp2out_wfstream;
typedef inp2out_flushed<filebuf> inp2out_filebuf;

#if __cplusplus >= 201103L
template <class... Inp2outTypes> using inp2out_basic_ofstream = inp2out_flushed<basic_ofstream<Inp2outTypes...>>;
#define basic_ofstream inp2out_basic_ofstream
#endif
}

#define ofstream inp2out_ofstream
#define wofstream inp2out_wofstream
#define fstream inp2out_fstream
#define wfstream inp2out_wfstream
#define filebuf inp2out_filebuf
#endif
