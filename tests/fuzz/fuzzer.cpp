// Joins the target that FUZZ_TARGET names to libFuzzer, which fixes these signatures.
#include "core/base/file.h"
#include "tests/fuzz/target.h"

#include <sys/types.h>

using namespace deltascope;

namespace {

const fuzz::Target& target = fuzz::FUZZ_TARGET;

} // namespace

extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);
void* __real_mmap(void* at, std::size_t bytes, int access, int flags, int file, off_t offset);

/// Large buffers are mapped, and libFuzzer's limit on one allocation sees only malloc().
void* __wrap_mmap(void* at, std::size_t bytes, int access, int flags, int file, off_t offset)
{
    fuzz::expect(bytes <= std::size_t{256} << 20, "a small file claims little memory");
    return __real_mmap(at, bytes, access, flags, file, offset);
}

/// Puts the seeds into the corpus, if the last argument is a folder.
int LLVMFuzzerInitialize(const int* count, char*** arguments)
{
    const std::filesystem::path corpus = (*arguments)[*count - 1];
    if (is_directory(corpus)) {
        for (int number = 0; const std::string& seed : target.seeds())
            core::writeFile(corpus / ("seed-" + std::to_string(++number)), seed);
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    target.check(core::asText({data, size}));
    return 0;
}

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room,
                                    unsigned seed)
{
    std::minstd_rand random(seed);
    if (target.words.empty() || random() % 2 == 0)
        return LLVMFuzzerMutate(data, size, room);
    return fuzz::swapWord(std::string(core::asText({data, size})), target.words, random)
        .copy(reinterpret_cast<char*>(data), room);
}
}
