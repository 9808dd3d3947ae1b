<?xml version="1.0" encoding="UTF-8"?>
<!-- What scenes and the layer need of extensions that are newer than the oldest registry we build with (1.3.239).
     Each part is added only if vk.xml lacks its extension. src/base/vulkan_additions.h has the same for C. -->
<additions>
  <registry>
    <commands>
      <command>
        <proto><type>void</type> <name>vkCmdBindIndexBuffer2</name></proto>
        <param><type>VkCommandBuffer</type> <name>commandBuffer</name></param>
        <param optional="true"><type>VkBuffer</type> <name>buffer</name></param>
        <param><type>VkDeviceSize</type> <name>offset</name></param>
        <param><type>VkDeviceSize</type> <name>size</name></param>
        <param><type>VkIndexType</type> <name>indexType</name></param>
      </command>
      <command name="vkCmdBindIndexBuffer2KHR" alias="vkCmdBindIndexBuffer2"/>
    </commands>
    <extensions>
      <extension name="VK_KHR_maintenance5" number="471" supported="vulkan">
        <require>
          <enum extends="VkFormat" offset="0" name="VK_FORMAT_A1B5G5R5_UNORM_PACK16_KHR"/>
          <enum extends="VkFormat" offset="1" name="VK_FORMAT_A8_UNORM_KHR"/>
          <command name="vkCmdBindIndexBuffer2"/>
          <command name="vkCmdBindIndexBuffer2KHR"/>
        </require>
      </extension>
    </extensions>
    <formats>
      <format name="VK_FORMAT_A1B5G5R5_UNORM_PACK16_KHR" blockSize="2" packed="16">
        <component name="A" bits="1"/>
        <component name="B" bits="5"/>
        <component name="G" bits="5"/>
        <component name="R" bits="5"/>
      </format>
      <format name="VK_FORMAT_A8_UNORM_KHR" blockSize="1">
        <component name="A" bits="8"/>
      </format>
    </formats>
  </registry>
</additions>
